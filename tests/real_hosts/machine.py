"""A scratch home directory and project, in which everything runs as an unprivileged user."""
import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

NOBODY = 65534
MOST_SECONDS = 300


class Machine:
    def __init__(self, folder, argvet, node):
        self.home = Path(folder) / "home"
        self.project = self.home / "project"
        temporary = Path(folder) / "tmp"
        (self.project / "sub").mkdir(parents=True)
        temporary.mkdir()
        # Not on the PATH, which the hook must not need.
        self.program = shutil.copy(argvet, Path(folder) / "argvet")
        self.env = {"HOME": str(self.home), "TMPDIR": str(temporary), "PATH": f"{node.parent}:/usr/bin:/bin",
                    "SHELL": "/bin/bash", "LANG": "C.UTF-8", "NO_COLOR": "1"}
        self.give_away(folder)
        self.run("git", "init", "-q")

    @staticmethod
    def give_away(folder):
        subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", folder], check=True)

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        self.give_away(self.home)
        return path

    def run(self, *argv):
        """The exit status, and all that it printed. Whatever it leaves running in its process group is ended."""
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            child = subprocess.Popen(argv, env=self.env, cwd=self.project, stdin=subprocess.DEVNULL, stdout=output,
                                     stderr=output, start_new_session=True, user=NOBODY, group=NOBODY, extra_groups=[])
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(MOST_SECONDS)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            output.seek(0)
            return child.wait(), output.read()

    def argvet(self, *args):
        return self.run(self.program, *args)

    def log(self):
        return [json.loads(line) for line in self.argvet("log", "--json")[1].splitlines()]
