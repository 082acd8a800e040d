"""A full disk, kills, many hooks at once, and a damaged store."""
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import unittest

from harness import ARGVET, SANITIZED
from saving import SavingTest, lines


class Failures(SavingTest):
    def assert_store_works(self):
        """It is sound, and a file that is lost now comes back."""
        self.write("probe", lines("probe"))
        self.hook()
        (self.project / "probe").unlink()
        self.assertIn("restored probe", self.argvet("undo", "probe").stdout)
        self.assertEqual(self.read("probe"), lines("probe"))
        with sqlite3.connect(self.store / "index.sqlite") as index:
            self.assertEqual(index.execute("PRAGMA integrity_check").fetchall(), [("ok",)])

    def test_a_write_that_fails_lowers_no_verdict(self):
        self.hook()
        self.write("large", random.Random(1).randbytes(400_000))
        done = subprocess.run(["sh", "-c", 'ulimit -f 500; exec "$ARGVET" hook --host claude'], capture_output=True,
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
        for call in ("mkdir", "write", "rename", "pwrite64", "unlink", "link"):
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
        # On a slow machine some hook gives up waiting, and `undo` says so with status 1.
        self.argvet("undo")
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

    def test_damage_to_any_one_file_costs_at_most_its_own_copy(self):
        self.write("large", random.Random(2).randbytes(700_000))
        self.lose("notes")
        self.hook()
        self.remove("large")
        shutil.copytree(self.store, self.home / "sound")
        noise = random.Random(1).randbytes
        damages = [None, lambda old: b"", lambda old: old[:len(old) // 2], lambda old: noise(len(old)),
                   lambda old: old[:len(old) // 2] + noise(len(old) - len(old) // 2)]
        for file in sorted(path for path in self.store.rglob("*") if path.is_file() and "objects" not in path.parts):
            is_copy = "contents" in file.parts
            for n, damage in enumerate(damages[2:3] if is_copy else damages):
                with self.subTest(file=file.name, damage=n):
                    shutil.rmtree(self.store)
                    shutil.copytree(self.home / "sound", self.store)
                    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
                    self.hook()
                    statuses = [self.argvet("undo").returncode for _ in range(2)]
                    back = self.exists("notes", "large")
                    self.assertEqual(sorted(statuses), [0, 0] if all(back) else [0, 1])
                    self.assertGreaterEqual(sum(back), 1 if is_copy else 2)
                    self.remove(*(name for name, is_back in zip(("notes", "large"), back) if is_back))

    def test_with_both_records_gone_the_copies_stay(self):
        self.lose("notes")
        for name in ("journal", "index.sqlite"):
            (self.store / name).write_bytes(b"")
        self.assert_store_works()
        self.assertTrue(self.is_stored(lines("notes")))

    @unittest.skipIf(SANITIZED, "the hooks would wait too long for each other")
    def test_twenty_removals_at_once(self):
        names = [f"work{n}" for n in range(20)]
        for name in names:
            self.write(name, lines(name))
        before = self.files()
        for event in ("PreToolUse", "PostToolUse"):
            hooks = [self.start_hook(f"rm {name}", tool_use_id=name, hook_event_name=event) for name in names]
            self.assertEqual([hook.wait() for hook in hooks], [0] * 20)
            self.remove(*names) if event == "PreToolUse" else None
        self.assertEqual({json.loads(line)["verdict"] for line in self.argvet("log", "--json").stdout.splitlines()}, {"warn"})
        for _ in names:
            self.undo()
        self.assertEqual(self.files(), before)

    def with_read_only_store(self, script, stdin=b""):
        if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
            self.skipTest("needs a mount namespace")
        mount = 'mount --bind "$STORE" "$STORE" && mount -o remount,bind,ro "$STORE" && '
        done = subprocess.run(["unshare", "-rm", "sh", "-c", mount + script], cwd=self.project, input=stdin, capture_output=True,
                              env=self.env | {"ARGVET": ARGVET, "STORE": str(self.store)})
        return (done.stdout + done.stderr).decode()

    def test_a_store_that_cannot_be_written_is_told_of_once(self):
        self.hook()
        hook = '"$ARGVET" hook --host claude'
        self.assertRegex(self.with_read_only_store(hook, self.payload()), r"systemMessage.*cannot be written")
        self.assertEqual(self.with_read_only_store(hook, self.payload()), "")
        self.assertIn("Saves cannot be written", self.with_read_only_store('"$ARGVET" doctor'))
        self.assertIn("Saving failed at", self.undo(status=1))
        self.undo()

    def test_an_agent_in_a_sandbox_can_undo_rewind_and_redo(self):
        self.prompt()
        self.lose("first")
        self.lose("second")
        self.agent_writes("new", "made")
        for commands, there in (("undo", [False, True, True]), ("undo", [True, True, True]), ("rewind", [True, True, False]),
                                ("redo", [True, True, True]), ("redo redo", [False, False, True])):
            with self.call(f"argvet {commands}"):
                said = self.with_read_only_store("; ".join(f'"$ARGVET" {word}' for word in commands.split()))
            self.assertEqual((self.exists("first", "second", "new"), self.said), (there, ""), said)
            self.assertEqual(self.exists(".argvet-pending"), [False])

    def test_what_an_undo_leaves_for_the_hook_cannot_be_committed(self):
        self.lose("notes")
        with self.call("argvet undo"):
            self.with_read_only_store('"$ARGVET" undo')
            self.assertEqual((self.exists(".argvet-pending"), self.git("status", "-s")), ([True], "?? notes\n"))

    @unittest.skipUnless(shutil.which("strace"), "needs strace")
    def test_a_save_that_lowers_a_verdict_is_synced_before_the_answer(self):
        self.hook()
        trace = self.home / "trace"
        for command, syncs in ("rm notes", True), ("frobnicate", False):
            self.write("notes", command)
            if self.start_hook(command, launcher=["strace", "-o", trace, "-y", "-e", "trace=fsync,write"]).wait() and not trace.exists():
                self.skipTest("may not trace")
            before_answer = trace.read_text().split("write(1<")[0]
            self.assertEqual([bool(re.search(f"fsync.*/{name}", before_answer)) for name in ("contents/./", "journal")], [syncs] * 2)

    def test_a_later_releases_store_is_left_alone(self):
        self.hook()
        with sqlite3.connect(self.store / "index.sqlite") as index:
            index.execute("PRAGMA user_version = 3")
        before = (self.store / "index.sqlite").read_bytes()
        self.write("notes", "work")
        self.assertEqual(self.hook("rm notes"), "ask")
        self.assertIn("later release", self.undo(status=2))
        self.assertEqual((self.store / "index.sqlite").read_bytes(), before)
        self.assertEqual(self.argvet("saves", "clear").returncode, 0)
        self.assert_store_works()


if __name__ == "__main__":
    unittest.main()
