"""A repository whose files the tests destroy for real, each time after showing the hook a call."""
import contextlib
import itertools
import json
import os
import shutil
import stat
import subprocess
import sys

from harness import ARGVET, ProgramTest

OPAQUE = "frobnicate --all"


def lines(label, count=6):
    return "".join(f"{label} line {n}\n" for n in range(count))


class SavingTest(ProgramTest):
    """`project` has one commit, with a.txt, b.txt and src/c.txt, and ignores .env, *.db, data/ and build/."""

    def setUp(self):
        super().setUp()
        self.store = self.home / ".local/state/argvet/saves"
        self.ids = itertools.count(1)
        self.configure()
        self.git("init", "-q", "--template=")
        self.write(".gitignore", ".env\n*.db\ndata/\nbuild/\n")
        for name in ("a.txt", "b.txt", "src/c.txt"):
            self.write(name, lines(name))
        self.commit()

    def configure(self, **saves):
        # All the time there is, for a busy machine.
        self.write("../.config/argvet/config.json", {"schema_version": 1, "saves": {"save_ms": 4000} | saves})

    def commit(self, cwd=None):
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-qm", "work", cwd=cwd)
        return self.git("rev-parse", "HEAD", cwd=cwd).strip()

    def payload(self, command=OPAQUE, cwd=None, conversation="one", **fields):
        return json.dumps({"session_id": conversation, "cwd": str(cwd or self.project), "hook_event_name": "PreToolUse",
                           "tool_name": "Bash", "tool_input": {"command": command}} | fields).encode()

    def hook(self, command=OPAQUE, env=None, **fields):
        """Shows the hook a command, which is not run, and returns allow, warn, ask or deny."""
        done = self.argvet("hook", "--host", "claude", stdin=self.payload(command, **fields), cwd="/", env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.reply = done.stdout
        answer = json.loads(done.stdout or "{}").get("hookSpecificOutput")
        return answer.get("permissionDecision", "warn") if answer else "allow"

    def event(self, name, **fields):
        """Sends another event, and returns what the hook said."""
        self.hook(hook_event_name=name, **fields)
        return self.reply

    def prompt(self, text="go", **fields):
        self.event("Stop", **fields)
        self.event("UserPromptSubmit", prompt=text, **fields)

    @contextlib.contextmanager
    def call(self, command=OPAQUE, **fields):
        """The body does what the call would. `verdict` is the answer before it, and `said` what the hook says after it."""
        fields["tool_use_id"] = f"call{next(self.ids)}"
        self.verdict = self.hook(command, **fields)
        yield
        self.said = self.event("PostToolUse", command=command, **fields)

    def agent_writes(self, name, text, **fields):
        with self.call(tool_name="Write", tool_input={"file_path": str(self.project / name), "content": text}, **fields):
            self.write(name, text)

    def lose(self, name, **fields):
        """The person writes a file, and an unknown program removes it."""
        self.write(name, lines(name))
        with self.call(**fields):
            self.remove(name)

    def remove(self, *names):
        for path in (self.project / name for name in names):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def replace(self, name, old, new):
        self.write(name, self.read(name).replace(old, new))

    def exists(self, *names):
        return [(self.project / name).exists() for name in names]

    def hold(self, code):
        """Starts a Python program in the project, and waits for its first line."""
        process = subprocess.Popen([sys.executable, "-uc", code], cwd=self.project, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(lambda: process.poll() is None and (process.kill(), process.communicate()))
        process.stdout.readline()
        return process

    def start_hook(self, command=OPAQUE, launcher=(), **fields):
        process = subprocess.Popen([*launcher, ARGVET, "hook", "--host", "claude"], env=self.env, stdin=subprocess.PIPE,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        process.stdin.write(self.payload(command, **fields))
        process.stdin.close()
        return process

    def run_command(self, *args, status=0, cwd=None):
        done = self.argvet(*args, cwd=cwd)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def undo(self, *args, **options):
        return self.run_command("undo", *args, **options)

    def rewind(self, *args, **options):
        return self.run_command("rewind", *args, **options)

    def redo(self, *args, **options):
        return self.run_command("redo", *args, **options)

    def saves(self, cwd=None):
        done = self.argvet("saves", "--json", cwd=cwd)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)["saves"]

    def read(self, path):
        return (self.project / path).read_text()

    def copies(self):
        return [path for path in self.store.glob("contents/*/*")]

    def is_stored(self, text):
        return any(text.encode() == path.read_bytes() for path in self.copies())

    def files(self, top=None):
        """Each file's and link's mode and contents, without git's own."""
        found = {}
        for folder, folders, names in os.walk(top or self.project):
            folders[:] = [name for name in folders if name != ".git"]
            for path in (os.path.join(folder, name) for name in folders + names):
                mode = os.lstat(path).st_mode
                if stat.S_ISLNK(mode):
                    found[path] = os.readlink(path)
                elif stat.S_ISREG(mode):
                    with open(path, "rb") as file:
                        found[path] = (oct(mode), file.read())
        return found
