"""A full disk, kills, many hooks at once, and a damaged store."""
import json
import os
import random
import shutil
import sqlite3
import subprocess
import unittest

from harness import ARGVET
from saving import SavingTest, lines


class Failures(SavingTest):
    def assert_store_works(self):
        """It is sound and tidy, and a file that is lost now comes back."""
        self.write("probe", lines("probe"))
        self.hook()
        (self.project / "probe").unlink()
        self.undo("probe")
        self.assertEqual(self.read("probe"), lines("probe"))
        self.assertEqual(list(self.store.glob("drafts/*")), [])
        with sqlite3.connect(self.store / "index.sqlite") as index:
            self.assertEqual(index.execute("PRAGMA integrity_check").fetchall(), [("ok",)])

    def test_a_write_that_fails_lowers_no_verdict(self):
        self.hook()
        self.write("large", "x" * 3_000_000)
        done = subprocess.run(["sh", "-c", 'ulimit -f 2000; exec "$ARGVET" hook --host claude'], capture_output=True,
                              input=self.payload("rm large"), env=self.env | {"ARGVET": ARGVET})
        self.assertEqual(json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"], "ask")
        self.assertIn("File too large", self.argvet("log").stdout)
        self.assertEqual(self.hook("rm large"), "allow")
        self.assert_store_works()

    def test_it_stops_short_of_filling_a_disk(self):
        script = """mount -t tmpfs -o size=2m tmpfs "$XDG_STATE_HOME" || exit 77
            "$ARGVET" hook --host claude < "$HOME/payload"; echo; stat -f -c %a "$XDG_STATE_HOME"
            cat /dev/zero > "$XDG_STATE_HOME/filler"; rm notes; "$ARGVET" hook --host claude < "$HOME/payload" >&2
            "$ARGVET" undo notes >&2"""
        (self.home / "small").mkdir()
        self.write("notes", "precious")
        for n in range(30):
            self.write(f"data/{n}", f"{n:02}" * 50_000)
        self.write("../payload", self.payload("rm -r data"))
        env = self.env | {"ARGVET": ARGVET, "XDG_STATE_HOME": str(self.home / "small")}
        if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
            self.skipTest("needs a mount namespace")
        done = subprocess.run(["unshare", "-rm", "sh", "-c", script], cwd=self.project, env=env, capture_output=True, text=True)
        if done.returncode == 77:
            self.skipTest("cannot mount a small disk")
        reply, free_blocks = done.stdout.split("\n")[0], done.stdout.split()[-1]
        self.assertEqual(json.loads(reply)["hookSpecificOutput"]["permissionDecision"], "ask")
        self.assertGreater(int(free_blocks), 20)
        self.assertEqual(self.read("notes"), "precious", done.stderr)

    @unittest.skipUnless(shutil.which("strace"), "needs strace")
    def test_a_kill_before_any_write_does_no_harm(self):
        if subprocess.run(["strace", "-o", os.devnull, "true"], capture_output=True).returncode:
            self.skipTest("may not trace")
        self.write("first", "saved before the kills")
        self.hook()
        (self.project / "first").unlink()
        kills = 0
        for call in ("mkdir", "write", "rename", "pwrite64", "ftruncate", "rmdir"):
            for nth in range(1, 200, 3 if call == "pwrite64" else 1):
                self.write("notes", f"{call} {nth}")
                calls = f"/^{call}(at2?)?$"
                killer = ["strace", "-o", os.devnull, "-e", f"trace={calls}", "-e", f"inject={calls}:signal=KILL:when={nth}"]
                if self.start_hook(launcher=killer).wait() != -9:
                    break
                kills += 1
        self.assertGreater(kills, 8)
        self.undo("first")
        self.assertEqual(self.read("first"), "saved before the kills")
        self.assert_store_works()

    def test_fifty_hooks_at_once(self):
        for n in range(20):
            self.write(f"work/{n}", lines(n))
        before = self.files()
        hooks = [self.start_hook(conversation=str(n % 5)) for n in range(50)]
        self.assertEqual([hook.wait() for hook in hooks], [0] * 50)
        self.hook("rm -r work")
        shutil.rmtree(self.project / "work")
        self.undo()
        self.assertEqual(self.files(), before)
        self.assertEqual(len(self.copies()), len({path.read_bytes() for path in self.copies()}))

    def test_odd_names(self):
        names = [b"new\nline", b"tab\there", b"-rf", b"*", b":(glob)x", b"\xff\xfe", "é😀".encode(), b"\x1b[2J", b'"q"', b" ",
                 b"back\\slash", b"n" * 255, b"$(x)", b"dir \n/inner"]
        for kind in (b"c", b"s", b"u"):  # committed, staged, untracked
            for name in names:
                self.write(os.fsdecode(kind + b"/" + name), kind + name)
            self.commit() if kind == b"c" else self.git("add", "s") if kind == b"s" else None
        before = (self.files(), self.git("ls-files", "--stage"))
        self.hook()
        self.git("rm", "-qrf", "c", "s")
        shutil.rmtree(self.project / "u")
        for args in (["saves"], ["saves", "--json"], ["saves", "show", 1], ["undo"]):
            done = subprocess.run([ARGVET, *map(str, args)], cwd=self.project, env=self.env, capture_output=True)
            self.assertEqual(done.returncode, 0, done.stdout)
            self.assertNotIn(b"\x1b", done.stdout)
        self.assertEqual((self.files(), self.git("ls-files", "--stage")), before)

    def test_a_pipe_among_the_files_is_passed_over(self):
        self.write("work/notes", "work")
        os.mkfifo(self.project / "work/pipe")
        self.hook()
        self.assertTrue(self.is_stored("work"))

    def test_a_damaged_copy_is_never_restored_and_is_made_again(self):
        self.write("notes", "original")
        self.hook()
        copy, = (path for path in self.copies() if path.read_bytes() == b"original")
        copy.write_text("tampered")
        self.hook()
        self.assertEqual(copy.read_text(), "original")
        copy.write_text("tampered")
        self.write("notes", "later")
        self.assertIn("damaged", self.undo(status=1))
        self.assertEqual(self.read("notes"), "later")

    def test_a_damaged_index_is_named_and_replaced(self):
        index = self.store / "index.sqlite"
        noise = random.Random(1).randbytes
        for damage in (lambda old: noise(9000), lambda old: old[:5000], lambda old: old[:4096] + noise(len(old) - 4096)):
            self.hook()
            index.write_bytes(damage(index.read_bytes()))
            self.assertIn("damaged", self.undo(status=2))
            self.assertIn("argvet saves clear", self.argvet("doctor").stdout)
            self.assert_store_works()

    def test_a_later_releases_store_is_left_alone(self):
        self.hook()
        with sqlite3.connect(self.store / "index.sqlite") as index:
            index.execute("PRAGMA user_version = 2")
        before = (self.store / "index.sqlite").read_bytes()
        self.write("notes", "work")
        self.assertEqual(self.hook("rm notes"), "ask")
        self.assertIn("later release", self.undo(status=2))
        self.assertEqual((self.store / "index.sqlite").read_bytes(), before)
        self.assertEqual(self.argvet("saves", "clear").returncode, 0)
        self.assert_store_works()


if __name__ == "__main__":
    unittest.main()
