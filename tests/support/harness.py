"""Runs the built program with a scratch home directory. No command that is judged is ever run."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ARGVET = os.path.abspath(os.environ.get("ARGVET", ROOT / "build/argvet"))
SANITIZED = bool(os.environ.get("ARGVET_SANITIZE"))


def scratch_folder():
    """A folder outside the temporary directory, where argvet would count any removal as harmless."""
    cache = Path.home() / ".cache"
    cache.mkdir(exist_ok=True)
    return tempfile.TemporaryDirectory(dir=cache, prefix="argvet-test-")


def output_of(*argv, **options):
    """What a program prints. It must succeed."""
    done = subprocess.run(list(map(str, argv)), capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class ProgramTest(unittest.TestCase):
    """Gives each test an empty `home` and, inside it, an empty `project`."""

    def setUp(self):
        self.home = Path(self.enterContext(scratch_folder())).resolve() / "dev"
        self.project = self.home / "project"
        self.project.mkdir(parents=True)
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        if "GIT_DEFAULT_REF_FORMAT" in os.environ:
            self.env["GIT_DEFAULT_REF_FORMAT"] = os.environ["GIT_DEFAULT_REF_FORMAT"]

    def argvet(self, *args, stdin=b"", cwd=None, env=None):
        """Runs argvet; `stdout` and `stderr` of the result are text."""
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        done = subprocess.run([ARGVET, *map(str, args)], input=data, capture_output=True, timeout=120,
                              cwd=cwd or self.project, env={**self.env, **(env or {})})
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def check(self, command, *args, **options):
        """The JSON report on one command."""
        return json.loads(self.argvet("check", "--json", *args, stdin=command, **options).stdout)

    def write(self, path, content):
        """Writes text, bytes or JSON to a path, which is relative to the project."""
        path = self.project / path
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def git(self, *args, cwd=None):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"]
        return subprocess.run(["git", *identity, *map(str, args)], cwd=cwd or self.project, env=self.env, check=True,
                              capture_output=True, text=True).stdout
