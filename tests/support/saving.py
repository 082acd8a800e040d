"""A repository whose files the tests destroy for real, each time after showing the hook a call."""
import json
import os
import stat
import subprocess

from harness import ARGVET, ProgramTest

OPAQUE = "frobnicate --all"


def lines(label, count=6):
    return "".join(f"{label} line {n}\n" for n in range(count))


class SavingTest(ProgramTest):
    """`project` has one commit, with a.txt, b.txt and src/c.txt, and ignores .env, *.db, data/ and build/."""

    def setUp(self):
        super().setUp()
        self.store = self.home / ".local/state/argvet/saves"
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
        return json.loads(done.stdout)["hookSpecificOutput"].get("permissionDecision", "warn") if done.stdout else "allow"

    def start_hook(self, command=OPAQUE, launcher=(), **fields):
        process = subprocess.Popen([*launcher, ARGVET, "hook", "--host", "claude"], env=self.env, stdin=subprocess.PIPE,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        process.stdin.write(self.payload(command, **fields))
        process.stdin.close()
        return process

    def undo(self, *args, status=0, cwd=None):
        done = self.argvet("undo", *args, cwd=cwd)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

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
