"""What is saved, when, and what is left alone."""
import json
import os
import shutil
import time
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

    def test_only_caches_and_committed_files_are_not_copied(self):
        self.write(".git/info/exclude", "tmp/\npublic/\n*.js\n")
        kept = ["notes", ".env", "dev.db", "data/rows.csv", "a.txt", "build/app.o", "tmp/notes", "public/a", "config.local.js"]
        passed_over = ["node_modules/x/index.js", "src/__pycache__/c.pyc", "env2/pyvenv.cfg", ".jj/repo/store", ".venv/lib/x"]
        self.write(".jj/.gitignore", "/*")
        self.write(".venv/.gitignore", "*")
        self.write(".venv/pyvenv.cfg", "")
        for name in kept + passed_over:
            self.write(name, f"new {name}")
        self.hook()
        self.assertEqual([name for name in kept + passed_over if self.is_stored(f"new {name}")], kept)
        self.assertFalse(self.is_stored(lines("b.txt")))

    def test_in_large_build_output_only_secrets_databases_and_what_a_call_put_there(self):
        for n in range(2100):
            self.write(f"build/objects/{n}", "object")
        self.write("build/deep/.env", "KEY=1")
        self.write("build/app.sqlite", "rows")
        self.write("thesis", "the only copy")
        with self.call("mv thesis build/"):
            (self.project / "thesis").rename(self.project / "build/thesis")
        self.agent_writes("build/objects/by-hand", "written")
        with self.call("rm -rf build"):
            self.remove("build")
        self.assertRegex(self.said, r"app.sqlite, build/deep/.env, build/thesis")
        self.undo()
        self.assertEqual(sorted(path.name for path in (self.project / "build").rglob("*") if path.is_file()),
                         [".env", "app.sqlite", "by-hand", "thesis"])
        self.assertFalse(self.is_stored("object"))

    def test_a_database_among_build_output_that_is_too_large_asks(self):
        self.configure(file_bytes=100)
        self.write("build/app.o", "x" * 200)
        self.assertEqual(self.hook("rm -rf build"), "allow")
        self.write("build/app.sqlite", "x" * 200)
        self.assertEqual(self.hook("rm -rf build"), "ask")

    def test_files_outside_that_move_to_unknown_names_are_saved_or_asked_about(self):
        loop = 'cd ../Movies && for f in *.mov; do mv "$f" "$(frobnicate).mov"; done'
        for name in "abc":
            self.write(f"../Movies/{name}.mov", name * 200)
        before = self.files(self.home / "Movies")
        with self.call(loop):
            self.remove(*(f"../Movies/{name}.mov" for name in "abc"))
        self.assertEqual(self.verdict, "allow")
        self.undo()
        self.assertEqual(self.files(self.home / "Movies"), before)
        self.configure(file_bytes=100)
        self.write("../Movies/d.mov", "d" * 200)
        self.assertEqual((self.hook(loop), self.hook(loop.replace("mv ", "mv -n "))), ("ask", "allow"))

    def test_a_document_outside_that_an_unknown_program_names(self):
        self.write("../Documents/thesis", lines("thesis"))
        self.write("../.ssh/id_ed25519", "a key")
        with self.call("frobnicate -i ../.ssh/id_ed25519 ../Documents/thesis"):
            self.write("../Documents/thesis", "")
        self.undo()
        self.assertEqual((self.read("../Documents/thesis"), self.is_stored("a key")), (lines("thesis"), False))

    def test_a_document_outside_that_an_unknown_tool_or_ln_replaces(self):
        path = self.write("../Documents/thesis", lines("thesis"))
        for call in ({"tool_name": "mcp__files__put", "tool_input": {"path": str(path)}}, {"command": f"ln -sfn x {path}"},
                     {"tool_name": "mcp__files__put", "tool_input": {"uri": path.as_uri()}}):
            with self.call(**call):
                path.write_text("")
            self.undo()
            self.assertEqual(path.read_text(), lines("thesis"))

    def test_a_small_folder_outside_whose_files_a_call_may_change(self):
        for number, command in enumerate(("frobnicate ../Music", "cd ../Music && frobnicate", "cd ../Music && ls | xargs -I{} mv {} one",
                                          'mv a "../Music/$(frobnicate)"', "grep -rl a ../Music | xargs sed -i d")):
            path = self.write("../Music/album/song", lines(f"take {number}"))
            with self.call(command):
                path.unlink()
            self.undo()
            self.assertEqual(path.read_text(), lines(f"take {number}"), command)

    def test_a_large_or_hidden_folder_outside_is_not_copied_for_being_named(self):
        for number in range(501):
            self.write(f"../Pictures/{number}", "a picture")
        self.write("../.private/file", "hidden")
        self.hook("frobnicate ../Pictures ../.private")
        self.assertEqual((self.is_stored("a picture"), self.is_stored("hidden"), self.reply), (False, False, ""))

    def test_uploads_do_not_count_as_build_output(self):
        for number in range(2100):
            self.write(f"build/uploads/{number}", "an upload")
        self.hook()
        self.assertTrue(self.is_stored("an upload"))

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
            # A link to an object changes that file's ctime.
            return {path: ("objects" in path.parts or path.lstat().st_ctime_ns, path.lstat().st_mtime_ns) for path in self.project.rglob("*")}
        before = stamps()
        self.hook()
        self.assertTrue(self.is_stored(lines("A.TXT")))
        self.assertEqual((stamps(), mark.exists()), (before, False))

    def test_only_the_owner_can_read_the_store(self):
        self.addCleanup(os.umask, os.umask(0))
        self.write(".env", "TOKEN=1")
        self.hook("curl -H 'Authorization: Bearer abcdef0123456789abcdef' -o out example.invalid")
        # git's objects are links, and have the modes that git gave them.
        self.assertEqual([path for path in (self.store, *self.store.rglob("*"))
                          if path.stat().st_mode & 0o077 and (path.is_dir() or path.stat().st_nlink == 1)], [])
        self.prompt("log in with API_TOKEN=abcdef0123456789\nsecond line")
        self.hook("frobnicate --token abcdef0123456789")
        for secret in (b"abcdef0123456789", b"second line"):
            self.assertNotIn(secret, (self.store / "journal").read_bytes())

    def test_with_nothing_new_no_git_runs_and_nothing_is_stored(self):
        self.write("notes", "one")
        runs = self.home / "runs"
        self.write("../bin/git", f'#!/bin/sh\necho >> {runs}\nexec {shutil.which("git")} "$@"\n').chmod(0o755)
        env = {"PATH": f"{self.home}/bin"}
        for _ in range(3):
            self.hook(env=env)
        before = (runs.read_text(), {path: path.stat().st_ino for path in self.copies()})
        self.hook(env=env)
        self.assertEqual((runs.read_text(), {path: path.stat().st_ino for path in self.copies()}), before)

        # The same size and date do not hide a change.
        old = (self.project / "notes").stat()
        os.utime(self.write("notes", "two"), ns=(old.st_atime_ns, old.st_mtime_ns))
        self.hook()
        self.assertTrue(self.is_stored("two"))

    def test_every_tree_that_the_call_may_touch(self):
        for n, command in enumerate(("cd ../other && frobnicate", "git -C ../other frob", "frobnicate --in=../other/x",
                                     "echo > ../other/x")):
            self.write("../other/x" if "echo" in command else "../other/notes", f"other {n}")
            self.git("init", "-q", cwd=self.home / "other")
            self.hook("cat ../other/notes; frobnicate")
            self.assertFalse(self.is_stored(f"other {n}"))
            with self.call(command):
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


class Limits(SavingTest):
    def test_a_huge_file_is_not_read_and_the_rest_is_saved(self):
        with open(self.project / "huge.bin", "wb") as huge:
            huge.truncate(8 << 30)
        self.write("notes", "small")
        self.hook()
        self.assertRegex(self.reply, r'^{"systemMessage":"argvet: No copy of huge.bin is saved: .*file_bytes')
        self.hook()
        self.assertEqual(self.reply, "")
        self.assertIn("No copy of huge.bin", self.argvet("doctor").stdout)
        with self.call():
            (self.project / "huge.bin").rename(self.project / "moved.bin")
        self.assertNotIn("destroyed", self.said)
        self.rewind()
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

    def test_a_tree_whose_git_is_slow_is_saved_where_it_changes(self):
        self.configure(save_ms=1500)
        self.write("../bin/git", f'#!/bin/sh\nexec {shutil.which("sleep")} 30\n').chmod(0o755)
        slow = {"PATH": f"{self.home}/bin"}
        self.write("notes", "named")
        self.write("other", "not named")
        # A file that was written in the clock tick of a look counts as changed at the next.
        time.sleep(0.05)
        self.hook("echo more >> notes", env=slow)
        self.assertIn("took too long", self.reply)
        self.write("a.txt", "edited")
        self.write("new/file", "made")
        self.hook(env=slow)
        self.assertEqual(self.reply, "")
        self.assertEqual([self.is_stored(text) for text in ("named", "edited", "made", "not named")], [True, True, True, False])


if __name__ == "__main__":
    unittest.main()
