"""Makes home.tar.gz: a home directory with the store that argvet 0.2.0 (commit 1d10175) wrote.

Usage, with /home/dev an empty folder of a private mount namespace: make.py ARGVET_0_2_0 OUTPUT
`expected.json` in the archive has, for each save, the files that `undo ID` has to bring back.
"""
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

HOME = Path("/home/dev")
PROJECT = HOME / "project"
ENV = {"HOME": str(HOME), "PATH": "/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM": "1"}
expected = {}


def git(*args):
    subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *args], cwd=PROJECT, env=ENV, check=True, capture_output=True)


def write(name, label):
    (PROJECT / name).parent.mkdir(parents=True, exist_ok=True)
    (PROJECT / name).write_text("".join(f"{label} line {n}\n" for n in range(6)))


def save(command, *outside):
    payload = {"session_id": "one", "cwd": str(PROJECT), "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}}
    subprocess.run([sys.argv[1], "hook", "--host", "claude"], input=json.dumps(payload), text=True, env=ENV, check=True, capture_output=True)
    listed = subprocess.run([sys.argv[1], "saves", "--json"], cwd=PROJECT, env=ENV, check=True, capture_output=True).stdout
    names = [str(path.relative_to(PROJECT)) for path in PROJECT.rglob("*") if path.is_file() and ".git" not in path.parts]
    expected[json.loads(listed)["saves"][0]["id"]] = {name: (PROJECT / name).read_text() for name in (*names, *outside)}


for name in ("a.txt", "b.txt", "src/c.txt"):
    write(name, name)
(PROJECT / ".gitignore").write_text(".env\n")
git("init", "--template=", "-b", "main")
git("add", "-A")
git("commit", "-m", "first")
git("switch", "-c", "topic")
write("draft", "draft")
git("add", "-A")
git("commit", "-m", "draft")
git("switch", "main")
write("b.txt", "stashed")
git("stash")
write("staged", "staged")
git("add", "staged")
for name in ("a.txt", "notes/plan", ".env", "../Documents/thesis"):
    write(name, f"work in {name}")

save("./tidy.sh")
shutil.rmtree(PROJECT / "notes")
git("checkout", "a.txt")
save("./edit.sh")
write("b.txt", "edited and committed")
(PROJECT / "src/c.txt").unlink()
git("commit", "-am", "second")
save("git branch -D topic; git stash clear")
git("branch", "-D", "topic")
git("stash", "clear")
git("reflog", "expire", "--expire=now", "--all")
git("gc", "--prune=now")
save("rm ../Documents/thesis", "../Documents/thesis")
(HOME / "Documents/thesis").unlink()
write("late", "late")
save("./last.sh")
(PROJECT / ".env").unlink()
write("a.txt", "after the last save")

(HOME / "expected.json").write_text(json.dumps(expected))
with tarfile.open(sys.argv[2], "w:gz") as archive:
    for name in ("expected.json", "project", "Documents", ".local/state/argvet/saves"):
        archive.add(HOME / name, name)
