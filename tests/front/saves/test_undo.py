"""`argvet undo` and `argvet redo`."""
import random
import shutil
import unittest

from saving import SavingTest, lines


class Choosing(SavingTest):
    def test_nothing_to_undo(self):
        self.assertIn("Nothing to undo", self.undo())
        self.write("notes", lines("notes"))
        with self.call("sed -i 1d notes"):
            self.write("notes", lines("notes", 5))
        self.assertRegex(self.undo(), r"(?s)Nothing to undo.*rewind")
        self.assertEqual(self.read("notes"), lines("notes", 5))
        self.assertIn("no save 99", self.undo(99, status=2))
        self.assertIn("Nothing to redo", self.redo())
        self.undo("notes")
        self.assertEqual(self.read("notes"), lines("notes"))

    def test_it_walks_back_and_redo_walks_forward(self):
        self.lose("first")
        self.lose("second")
        self.agent_writes("new", "later work")
        self.assertRegex(self.undo(), r"(?s)restored second.*Still lost.*first")
        self.assertEqual(self.exists("first", "second"), [False, True])
        self.undo()
        self.assertEqual([self.read(name) for name in ("first", "new")], [lines("first"), "later work"])
        self.assertIn("Nothing to undo", self.undo())
        self.redo()
        self.assertEqual(self.exists("first", "second"), [False, True])
        self.redo()
        self.assertEqual(self.exists("first", "second"), [False, False])
        self.undo()
        self.assertEqual(self.exists("first", "second"), [False, True])

    def test_tidying_comes_last_within_a_turn(self):
        self.prompt()
        self.agent_writes("probe", "x")
        self.lose("notes")
        with self.call("rm probe"):
            self.remove("probe")
        self.assertEqual(self.said, "")
        self.undo()
        self.assertEqual(self.exists("notes", "probe"), [True, False])
        self.undo()
        self.assertEqual(self.read("probe"), "x")

    def test_a_finished_file_does_not_become_its_draft(self):
        self.agent_writes("ui.js", lines("draft"))
        self.agent_writes("ui.js", "finished\n")
        self.assertIn("Nothing to undo", self.undo())

    def test_everyday_work_is_no_loss_and_is_met_with_silence(self):
        self.lose("notes")
        self.write("code.py", "def f(a, b):\n  return {'x': a, 'y': b}\n")
        for step in (lambda: self.write("code.py", 'def f(\n    a,\n    b,\n):\n    return {\n"x": a,\n"y": b}\n'),
                     lambda: self.write("a.txt", lines("a.txt", 9)), lambda: self.replace("a.txt", "line", "row"),
                     lambda: self.write("build/app.o", "one"), lambda: self.write("build/app.o", "two"), lambda: self.remove("build"),
                     lambda: self.write("draft", "draft"), lambda: (self.project / "draft").rename(self.project / "final"),
                     lambda: self.git("stash", "-u"), lambda: self.git("stash", "pop"), lambda: self.git("switch", "-c", "x"),
                     lambda: self.git("add", "-A"), self.commit, lambda: self.git("commit", "--amend", "-m", "better"),
                     lambda: self.git("mv", "b.txt", "moved.txt"), self.commit, lambda: self.git("switch", "main"),
                     lambda: self.git("merge", "x"), lambda: self.git("branch", "-d", "x"), lambda: self.git("gc", "-q")):
            with self.call():
                step()
            self.assertEqual(self.said, "")
        self.assertEqual([[loss["name"] for loss in save["lost"]] for save in self.saves() if save["lost"]], [["notes"]])
        self.assertEqual(self.undo().splitlines()[1:], ["  restored notes"])

    def test_a_loss_is_told_unless_the_call_or_its_verdict_named_it(self):
        self.lose("notes")
        self.assertRegex(self.said, r"additionalContext.*notes.*argvet undo")
        self.assertIn("systemMessage", self.said)
        for command, name in ("rm one", "one"), ("git clean -fd", "two"):
            self.write(name, lines(name))
            with self.call(command):
                self.remove(name)
            self.assertEqual(self.said, "")

    def test_what_happens_outside_a_call_comes_back_only_by_path(self):
        self.agent_writes("report", "findings")
        self.remove("report")
        with self.call():
            pass
        self.assertIn("Nothing to undo", self.undo())
        self.undo("report")
        self.assertEqual(self.read("report"), "findings")

    def test_a_known_call_accounts_only_for_what_it_names(self):
        self.write(".env", "KEY=old")
        self.write("notes", "work")
        with self.call("rm notes"):
            self.remove("notes", ".env")
        self.undo()
        self.assertEqual(self.exists("notes", ".env"), [True, False])

    def test_calls_that_are_announced_together(self):
        names = ["one", "two", "three"]
        for name in names:
            self.write(name, lines(name))
        for name in names:
            self.hook(f"rm {name}", tool_use_id=name)
        self.remove(*names)
        for name in names:
            self.event("PostToolUse", command=f"rm {name}", tool_use_id=name)
        self.assertEqual([(save["command"], [loss["name"] for loss in save["lost"]]) for save in self.saves()],
                         [(f"rm {name}", [name]) for name in reversed(names)])

    def test_an_unreported_call_ends_at_the_conversations_next_event(self):
        self.write("one", "1")
        self.write("two", "2")
        self.hook()
        self.remove("one")
        self.hook("ls")
        self.assertIn("An earlier call destroyed work: one", self.reply)
        self.remove("two")
        self.undo()
        self.assertEqual(self.exists("one", "two"), [True, False])

    def test_later_work_is_merged_or_kept_beside(self):
        self.write("long", lines("long", 30))
        self.commit()
        self.replace("long", "line 3\n", "mine\n")
        self.write(".env", "KEY=old")
        with self.call("git checkout .; frobnicate"):
            self.git("checkout", ".")
            self.remove(".env")
        self.replace("long", "line 25\n", "theirs\n")
        self.write(".env", "KEY=new")
        before = self.files()
        self.assertIn("the old version is .env.argvet-1", self.undo(status=1))
        self.assertRegex(self.read("long"), r"(?s)mine.*theirs")
        self.assertEqual((self.read(".env"), self.read(".env.argvet-1")), ("KEY=new", "KEY=old"))
        self.assertEqual(self.git("status", "-s"), " M long\n")
        self.assertEqual(self.check("cat .env.argvet-1")["verdict"], self.check("cat .env")["verdict"])
        self.redo()
        self.assertEqual(self.files(), before)

    def test_a_whole_project_comes_back(self):
        self.write("notes", "work")
        before = self.files()
        self.hook()
        shutil.rmtree(self.project)
        self.undo(cwd=self.home)
        self.assertEqual((self.files(), self.git("status", "-s")), (before, "?? notes\n"))

    def test_committed_files_come_back_with_a_loss_or_by_path(self):
        with self.call():
            self.write("b.txt", "x\n")
        self.assertIn("Nothing to undo", self.undo())
        self.undo("b.txt")
        self.write("notes", lines("notes"))
        before = self.files()
        with self.call():
            self.write("notes", "")
            self.write("a.txt", "")
            self.remove("src")
        self.undo()
        self.assertEqual(self.files(), before)

    def test_a_folder_gets_the_latest_loss_of_each_file(self):
        self.lose("notes/one")
        self.lose("notes/two")
        self.undo("notes")
        self.assertEqual(self.exists("notes/one", "notes/two"), [True, True])

    def test_a_loss_that_was_mended_by_hand_stays_closed(self):
        self.lose("notes")
        self.agent_writes("notes", lines("notes"))
        with self.call("sed -i 5,6d notes"):
            self.write("notes", lines("notes", 4))
        self.assertIn("Nothing to undo", self.undo())

    def test_a_file_that_was_moved_over_another_goes_back_too(self):
        for name in ("one", "two"):
            self.write(name, lines(name))
        before = self.files()
        with self.call("mv one two"):
            (self.project / "one").rename(self.project / "two")
        self.undo()
        self.assertEqual(self.files(), before)

    def test_the_history_of_a_nested_repository(self):
        self.git("clone", "-q", ".", "nested")
        with self.call("rm -rf nested/.git"):
            self.remove("nested/.git")
        self.undo()
        self.assertEqual(self.git("rev-parse", "--git-dir", cwd=self.project / "nested"), ".git\n")

    def test_an_id_reaches_files_that_were_committed_since(self):
        self.write("b.txt", "at the save")
        before = self.files()
        with self.call():
            self.write("a.txt", "later")
            self.write("b.txt", "later")
        self.commit()
        self.undo(1)
        self.assertEqual(self.files(), before)

    def test_an_id_paths_and_a_dry_run(self):
        for name in ("one", "src/two", "src/three"):
            self.write(name, name)
        self.hook()
        for name in ("one", "src/two", "src/three", "src/c.txt"):
            self.write(name, f"{name} and more")
        changed = self.files()
        self.assertIn("would restore src/two", self.undo(1, "--dry-run"))
        self.assertEqual((self.files(), len(self.saves())), (changed, 1))
        self.undo(1, "two", cwd=self.project / "src")
        self.assertEqual((self.read("src/two"), self.read("src/three")), ("src/two", "src/three and more"))
        self.undo(1, "src")
        self.assertEqual([self.read(name) for name in ("src/three", "src/c.txt", "one")],
                         ["src/three", lines("src/c.txt"), "one and more"])

    def test_an_undo_can_be_undone(self):
        self.write("notes", "old")
        self.hook()
        self.write("notes", "new")
        self.assertIn("What this replaced is in save 2", self.undo())
        self.assertEqual(self.read("notes"), "old")
        self.undo(2)
        self.assertEqual(self.read("notes"), "new")

    def test_other_projects_and_worktrees_are_left_alone(self):
        self.git("worktree", "add", "-q", "data/side")
        for other in (self.home / "other", self.project / "data/side"):
            self.write(other / "notes", "theirs")
            self.hook(cwd=other)
            (other / "notes").unlink()
            self.assertIn("Nothing to undo", self.undo())
            self.assertIn("Nothing to undo", self.undo(cwd=self.home))
            self.undo(cwd=other)
            self.assertEqual(self.read(other / "notes"), "theirs")


class Restoring(SavingTest):
    def test_it_follows_no_link(self):
        self.write("work/notes", "mine")
        self.write("file", "mine")
        outside = self.write("../outside/notes", "theirs")
        self.hook()
        shutil.rmtree(self.project / "work")
        (self.project / "work").symlink_to(outside.parent)
        (self.project / "file").unlink()
        (self.project / "file").symlink_to(outside)
        before = self.files(outside.parent)
        self.assertIn("restored file", self.undo())
        self.assertEqual((self.files(outside.parent), self.read("file")), (before, "mine"))
        self.assertEqual(((self.project / "work").is_symlink(), self.read("work/notes")), (False, "mine"))

    def test_what_cannot_be_saved_is_not_replaced(self):
        self.configure(file_bytes=100)
        self.write("one", "small")
        self.write("two", "small too")
        self.hook()
        self.write("one", "x" * 200)
        (self.project / "two").unlink()
        self.write("two/inner", "kept")
        self.undo(1, status=1)
        self.assertEqual([self.read(name) for name in ("one", "one.argvet-1", "two/inner", "two.argvet-1")],
                         ["x" * 200, "small", "kept", "small too"])

    def test_it_moves_no_branch_and_its_advice_works(self):
        first = self.git("rev-parse", "HEAD")
        self.write("a.txt", "second")
        second = self.commit()
        self.hook()
        self.git("reset", "--hard", "HEAD^")
        advice = self.undo().split("to go back: git ")[1].splitlines()[0].split()
        self.assertEqual(self.git("rev-parse", "main"), first)
        self.assertIn(self.check(" ".join(["git", *advice]))["verdict"], ("allow", "warn"))
        self.git(*advice)
        self.assertEqual(self.git("rev-parse", "main").strip(), second)

    def test_what_git_has_pruned(self):
        self.write("a.txt", "second")
        second = self.commit()
        self.write("b.txt", "staged")
        self.git("add", "b.txt")
        self.write("b.txt", "on disk")
        self.hook()
        self.git("reset", "--hard", "HEAD^")
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "--prune=now")
        self.undo()
        self.assertNotEqual(self.git("rev-parse", "main").strip(), second)
        self.assertEqual((self.git("show", ":b.txt"), self.git("rev-parse", "argvet-1/main").strip()), ("staged", second))

    def test_a_repository_that_was_made_anew(self):
        self.git("remote", "add", "origin", "../nowhere")
        before = self.git("for-each-ref")
        self.hook()
        shutil.rmtree(self.project / ".git")
        self.git("init", "-b", "other")
        self.undo()
        self.assertEqual((self.git("for-each-ref"), self.git("remote"), self.git("status", "-s")), (before, "origin\n", ""))

    def test_a_large_repository_comes_back_and_takes_no_room(self):
        self.write("large", random.Random(1).randbytes(5 << 20))
        head = self.commit()
        self.hook()
        self.assertLess(sum(path.stat().st_size for path in self.copies()), 1 << 20)
        shutil.rmtree(self.project / ".git")
        self.undo()
        self.assertEqual((self.git("rev-parse", "HEAD").strip(), self.git("status", "-s")), (head, ""))

    def test_nested_repositories_submodules_and_worktrees(self):
        self.git("clone", "-q", ".", "../library")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", self.home / "library", "sub")
        self.commit()
        self.git("clone", "-q", ".", "nested")
        self.git("worktree", "add", "-q", "data/side")
        trees = ["sub", "nested", "data/side"]
        for tree in trees:
            self.write(f"{tree}/a.txt", tree)
        before = self.files()
        self.hook()
        for tree in trees:
            shutil.rmtree(self.project / tree)
        self.git("worktree", "prune")
        self.undo()
        self.assertEqual(self.files(), before)
        self.assertEqual([self.git("status", "-s", cwd=self.project / tree) for tree in trees], [" M a.txt\n"] * 3)

    def test_a_folder_without_git_and_a_file_outside(self):
        shutil.rmtree(self.project / ".git")
        self.write("../notes/todo.txt", "outside")
        before = self.files(self.home / "notes") | self.files()
        self.hook("rm ../notes/*.txt; frobnicate")
        shutil.rmtree(self.project / "src")
        (self.home / "notes/todo.txt").unlink()
        self.undo()
        self.assertEqual(self.files(self.home / "notes") | self.files(), before)

    def test_many_files_take_few_processes(self):
        for n in range(300):
            self.write(f"many/{n}", f"{n:03}")
        self.commit()
        before = self.files(self.project / "many")
        self.hook()
        self.git("mv", "many", "moved")
        runs = self.home / "runs"
        self.write("../bin/git", f'#!/bin/sh\necho >> {runs}\nexec {shutil.which("git")} "$@"\n').chmod(0o755)
        self.argvet("undo", 1, env={"PATH": f"{self.home}/bin"})
        self.assertEqual(self.files(self.project / "many"), before)
        self.assertLess(len(runs.read_text()), 40)

    def test_committed_files_get_their_line_endings(self):
        self.write(".gitattributes", "*.bat eol=crlf\n")
        self.write("run.bat", b"one\r\ntwo\r\n")
        self.commit()
        self.hook()
        (self.project / "run.bat").unlink()
        self.undo("run.bat")
        self.assertEqual((self.project / "run.bat").read_bytes(), b"one\r\ntwo\r\n")

    def test_a_file_that_a_process_writes_to_is_left_alone(self):
        self.write("notes", lines("notes"))
        with self.call():
            self.write("notes", "")
        writer = self.hold("import sys; file = open('notes', 'a'); print(); sys.stdin.read()")
        self.assertIn(f"(process {writer.pid}) has it open for writing", self.undo(status=1))
        self.assertEqual(self.read("notes"), "")
        writer.communicate()
        self.undo()
        self.assertEqual(self.read("notes"), lines("notes"))

    def test_folders_get_their_modes(self):
        self.write("keys/inner/id", "x")
        (self.project / "keys").chmod(0o700)
        with self.call():
            self.remove("keys")
        self.undo("keys/inner/id")
        self.assertEqual((self.project / "keys").stat().st_mode & 0o777, 0o700)


class Projects(SavingTest):
    def test_saves_follow_a_project_that_is_renamed_or_copied_away(self):
        for move in (lambda old, new: old.rename(new), lambda old, new: (shutil.copytree(old, new), shutil.rmtree(old))):
            self.lose("notes")
            old, self.project = self.project, self.project.with_name(self.project.name + "2")
            move(old, self.project)
            self.undo()
            self.assertEqual(self.read("notes"), lines("notes"))

    def test_a_call_that_renames_a_project_or_a_nested_one_loses_nothing(self):
        self.git("clone", "-q", ".", "nested")
        self.write("nested/notes", "work")
        with self.call():
            (self.project / "nested").rename(self.project / "inner")
        self.assertEqual(self.said, "")
        with self.call():
            self.project.rename(self.home / "shop")
        self.assertEqual(self.said, "")

    def test_a_fresh_clone_gets_them_and_another_project_does_not(self):
        self.git("clone", "-q", "--bare", ".", "../remote")
        self.lose(".env")
        shutil.rmtree(self.project)
        self.git("clone", "-q", "remote", "project", cwd=self.home)
        self.undo("--dry-run")
        self.assertEqual([save["lost"][0]["name"] for save in self.saves() if save["lost"]], [".env"])
        self.project.rename(self.home / "shop")
        self.git("init", "-q", "project", cwd=self.home)
        self.git("commit", "--allow-empty", "-m", "other")
        self.assertIn("Nothing to undo", self.undo())
        self.undo(".env", status=1)
        self.undo(cwd=self.home / "shop")
        self.assertEqual(self.exists(".env", "../shop/.env"), [False, True])


if __name__ == "__main__":
    unittest.main()
