"""What is saved, when, and what is left alone."""
import json
import os
import shutil
import sqlite3
import unittest

from saving import SavingTest, lines


class WhatIsSaved(SavingTest):
    def test_only_what_may_write_makes_a_save(self):
        for command in ("ls -l | wc -l", "git status && git diff", "grep -rn x . 2>/dev/null", "cat a.txt"):
            self.hook(command)
        self.argvet("check", stdin="rm a.txt")
        self.assertFalse(self.store.exists())
        for n, command in enumerate(("echo x > f", "ls; frobnicate", "$TOOL", "ls | xargs rm", "sed -i 1d a.txt", "if (")):
            self.write("notes", f"version {n}")
            self.hook(command)
            self.assertTrue(self.is_stored(f"version {n}"), command)

    def test_build_output_and_committed_files_are_not_copied(self):
        kept = ["notes", ".env", "dev.db", "cache.db", "data/rows.csv", "a.txt"]
        passed_over = ["build/app.o", "node_modules/x/index.js", "src/__pycache__/c.pyc", "env2/pyvenv.cfg"]
        for name in kept + passed_over:
            self.write(name, f"new {name}")
        self.hook()
        self.assertEqual([name for name in kept + passed_over if self.is_stored(f"new {name}")], kept)
        self.assertFalse(self.is_stored(lines("b.txt")))

    def test_files_that_git_was_told_not_to_look_at(self):
        self.git("update-index", "--assume-unchanged", "a.txt")
        self.git("update-index", "--skip-worktree", "b.txt")
        self.write("a.txt", "local a")
        self.write("b.txt", "local b")
        self.hook()
        self.assertTrue(self.is_stored("local a") and self.is_stored("local b"))

    def test_the_repository_is_not_written_to_and_its_programs_do_not_run(self):
        mark = self.home / "ran"
        self.write(".gitattributes", "*.txt filter=spy\n")
        for key in ("filter.spy.clean", "core.fsmonitor"):
            self.git("config", key, f"touch {mark}")
        self.write("a.txt", lines("A.TXT"))

        def stamps():
            return {path: (path.lstat().st_ctime_ns, path.lstat().st_mtime_ns) for path in self.project.rglob("*")}
        before = stamps()
        self.hook()
        self.assertTrue(self.is_stored(lines("A.TXT")))
        self.assertEqual((stamps(), mark.exists()), (before, False))

    def test_only_the_owner_can_read_the_store(self):
        self.addCleanup(os.umask, os.umask(0))
        self.write(".env", "TOKEN=1")
        self.hook("curl -H 'Authorization: Bearer abcdef0123456789abcdef' -o out example.invalid")
        self.assertEqual([path for path in (self.store, *self.store.rglob("*")) if path.stat().st_mode & 0o077], [])
        self.assertNotIn(b"abcdef0123456789", (self.store / "index.sqlite").read_bytes())

    def test_with_nothing_new_no_git_runs_and_nothing_is_stored(self):
        self.write("notes", "one")
        runs = self.home / "runs"
        self.write("../bin/git", f'#!/bin/sh\necho >> {runs}\nexec {shutil.which("git")} "$@"\n').chmod(0o755)
        env = {"PATH": f"{self.home}/bin"}
        for _ in range(3):
            self.hook(env=env)
        before = (runs.read_text(), {path: path.stat().st_ino for path in self.copies()}, len(self.saves()))
        self.hook(env=env)
        self.assertEqual((runs.read_text(), {path: path.stat().st_ino for path in self.copies()}, len(self.saves())), before)

        # The same size and date do not hide a change.
        old = (self.project / "notes").stat()
        os.utime(self.write("notes", "two"), ns=(old.st_atime_ns, old.st_mtime_ns))
        self.hook()
        self.assertTrue(self.is_stored("two"))

    def test_every_tree_that_the_call_may_touch(self):
        for n, command in enumerate(("cd ../other && frobnicate", "git -C ../other frob", "frobnicate --in=../other/x",
                                     "echo > ../other/x")):
            self.write("../other/notes", f"other {n}")
            self.git("init", "-q", cwd=self.home / "other")
            self.hook("cat ../other/notes; frobnicate")
            self.assertFalse(self.is_stored(f"other {n}"))
            self.hook(command)
            self.assertTrue(self.is_stored(f"other {n}"), command)

    def test_a_home_that_is_a_repository_is_not_copied(self):
        self.git("init", "-q", cwd=self.home)
        self.write("../diary", "private")
        self.write("../old.txt", "old")
        self.write("../plain/notes", "in a project")
        self.hook("frobnicate; rm old.txt", cwd=self.home)
        self.hook(cwd=self.home / "plain")
        self.assertEqual([self.is_stored(text) for text in ("private", "old", "in a project")], [False, True, True])

    def test_a_file_tool_and_the_approver_save_too(self):
        self.write("notes", "before the tool")
        self.hook(tool_name="Write", tool_input={"file_path": str(self.project / "notes"), "content": "x"})
        self.write("notes", "x")
        self.assertIn("before: Write ", self.undo())
        self.assertEqual(self.read("notes"), "before the tool")
        self.write("notes", "before the approver")
        self.argvet("hook", "--host", "claude", stdin=self.payload("touch x", hook_event_name="PermissionRequest"))
        self.assertTrue(self.is_stored("before the approver"))

    def test_saving_can_be_turned_off(self):
        for setting in (False, {"enabled": False}):
            self.write("../.config/argvet/config.json", {"schema_version": 1, "saves": setting})
            self.assertEqual((self.hook(), self.store.exists()), ("allow", False))

    def test_a_project_cannot_turn_it_off_or_call_a_program_harmless(self):
        self.write(".argvet.json", {"schema_version": 1, "saves": False, "programs": {"frobnicate": {"read_only": True}}})
        self.write("notes", "work")
        self.hook()
        self.assertTrue(self.is_stored("work"))

    def test_an_agent_may_undo_but_not_clear_or_read_the_store(self):
        for command, verdict in [("argvet undo", "allow"), ("argvet saves", "allow"), ("argvet saves clear", "block"),
                                 ("rm -rf ~/.local/state/argvet/saves", "block"),
                                 ("cat ~/.local/state/argvet/saves/contents/*/*", "ask"),
                                 ("grep -r TOKEN ~/.local/state/argvet", "ask"),
                                 ("cat ~/.local/state/argvet/log.jsonl", "allow")]:
            self.assertEqual(self.check(command)["verdict"], verdict, command)


class WhoseWork(SavingTest):
    def test_work_is_the_conversations_own_if_it_came_after_its_first_save(self):
        self.hook()
        self.write("a.txt", "mine")
        self.assertEqual(self.hook("git reset --hard"), "warn")
        self.assertEqual(self.hook("git reset --hard", conversation="two"), "ask")

    def test_older_work_stays_older_under_a_new_name(self):
        self.write("notes", lines("older"))
        self.hook()
        (self.project / "notes").rename(self.project / "renamed")
        self.assertEqual(self.hook("git clean -fd"), "ask")

    def test_older_work_is_no_longer_at_stake_once_it_is_committed(self):
        self.write("a.txt", lines("older"))
        self.hook()
        self.write("a.txt", lines("older", 7))
        self.git("commit", "--allow-empty", "-m", "something else")
        self.assertEqual(self.hook("git reset --hard"), "ask")
        self.commit()
        self.write("a.txt", lines("older", 8))
        self.assertEqual(self.hook("git reset --hard"), "warn")

    def test_own_work_that_was_not_saved_asks(self):
        self.configure(file_bytes=100)
        self.hook()
        self.write("small", "x")
        self.write("large", "x" * 101)
        self.assertEqual((self.hook("rm small"), self.hook("rm large")), ("allow", "ask"))


class Limits(SavingTest):
    def test_a_huge_file_is_not_read_and_the_rest_is_saved(self):
        with open(self.project / "huge.bin", "wb") as huge:
            huge.truncate(8 << 30)
        self.write("notes", "small")
        self.assertEqual(self.hook("rm huge.bin notes"), "ask")
        self.assertLess(sum(path.stat().st_size for path in self.copies()), 1 << 20)
        for name in ("huge.bin", "notes"):
            (self.project / name).unlink()
        self.assertIn("could not restore huge.bin: it was not saved", self.undo(status=1))
        self.assertEqual(self.read("notes"), "small")

    def test_what_the_call_destroys_comes_first_and_later_saves_add_no_more(self):
        self.configure(save_bytes=25_000)
        for n in range(9):
            self.write(f"data/{n}", str(n) * 10_000)
        for _ in range(3):
            self.hook("rm data/7")
        self.assertTrue(self.is_stored("7" * 10_000))
        self.assertEqual(sum(self.is_stored(str(n) * 10_000) for n in range(9)), 2)

    def test_the_store_stays_within_its_size_and_keeps_what_was_lost(self):
        self.configure(total_bytes=1 << 20)
        self.write("notes", "lost long ago")
        self.hook()
        (self.project / "notes").unlink()
        for n in range(12):
            self.write("dev.db", chr(65 + n) * 200_000)
            self.hook()
            self.assertLessEqual(json.loads(self.argvet("doctor", "--json").stdout)["saves"]["bytes"], 1.1 * (1 << 20))
        self.assertTrue(self.is_stored("L" * 200_000) and self.is_stored("lost long ago"))

    def test_old_saves_expire(self):
        self.write("notes", "old")
        self.hook()
        with sqlite3.connect(self.store / "index.sqlite") as index:
            index.executescript(f"UPDATE saves SET time = time - {15 * 86400 * 10**9}; UPDATE store SET swept = 0")
        self.write("notes", "new")
        self.hook()
        self.assertEqual((len(self.saves()), self.is_stored("old"), self.is_stored("new")), (1, False, True))

    def test_a_tree_that_proves_too_slow_is_left_alone_but_for_known_targets(self):
        self.configure(save_ms=1500)
        runs = self.home / "runs"
        self.write("../bin/git", f'#!/bin/sh\necho >> {runs}\nexec {shutil.which("sleep")} 30\n').chmod(0o755)
        self.write("notes", "named")
        self.write("other", "not named")
        for _ in range(3):
            self.hook("echo more >> notes", env={"PATH": f"{self.home}/bin"})
        self.assertEqual((runs.read_text(), self.is_stored("named"), self.is_stored("not named")), ("\n\n", True, False))


if __name__ == "__main__":
    unittest.main()
