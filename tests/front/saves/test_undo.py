"""`argvet undo` and `argvet saves`."""
import json
import random
import shutil
import sqlite3
import unittest

import jsonschema
from harness import ROOT
from saving import SavingTest, lines


class Choosing(SavingTest):
    def lose(self, name):
        self.write(name, lines(name))
        self.hook(f"rm {name}")
        (self.project / name).unlink()

    def test_nothing_to_undo(self):
        self.assertIn("Nothing to undo", self.undo())
        self.write("notes", "work")
        self.hook()
        self.assertIn("Nothing to undo", self.undo())
        self.assertIn("no save 99", self.undo(99, status=2))

    def test_it_takes_the_latest_loss_and_keeps_later_work(self):
        self.write("a.txt", lines("edited"))
        self.lose("first")
        self.lose("second")
        self.hook("sed -i 1d a.txt")
        self.write("a.txt", lines("edited", 5))
        self.hook()
        self.write("new", "later work")
        self.hook("argvet undo")
        self.undo()
        self.assertEqual((self.read("second"), (self.project / "first").exists()), (lines("second"), False))
        self.undo()
        self.assertEqual([self.read(name) for name in ("first", "a.txt", "new")], [lines("first"), lines("edited", 5), "later work"])

    def test_everyday_work_is_no_loss(self):
        self.lose("notes")
        for step in (lambda: self.write("a.txt", lines("a.txt", 9)), lambda: self.write("a.txt", lines("a.txt", 12)),
                     lambda: self.write("test.log", "one"), lambda: self.write("test.log", "two"),
                     lambda: self.write("draft", "draft"), lambda: (self.project / "draft").rename(self.project / "final"),
                     lambda: self.git("stash", "-u"), lambda: self.git("stash", "pop"), lambda: self.git("switch", "-c", "x"),
                     lambda: self.git("add", "-A"), self.commit, lambda: self.git("commit", "--amend", "-m", "better"),
                     lambda: self.git("mv", "b.txt", "moved.txt"), self.commit, lambda: self.git("switch", "main"),
                     lambda: self.git("merge", "x"), lambda: self.git("branch", "-d", "x")):
            self.hook()
            step()
        self.assertEqual([[loss["name"] for loss in save["lost"]] for save in self.saves() if save["lost"]], [["notes"]])
        self.assertEqual(self.undo().splitlines()[1:], ["  restored notes"])

    def test_a_persons_editing_and_a_live_database_are_not_rolled_back_with_a_loss(self):
        with sqlite3.connect(self.project / "dev.db") as database:
            database.execute("CREATE TABLE visits(page)")
        self.write("draft", lines("draft"))
        self.lose("notes")
        with sqlite3.connect(self.store / "index.sqlite") as index:
            index.execute(f"UPDATE saves SET time = time - {60 * 10**9}")
        with sqlite3.connect(self.project / "dev.db") as database:
            database.execute("INSERT INTO visits VALUES('home')")
        self.write("draft", lines("draft", 5))
        self.assertEqual(self.undo().splitlines()[1:], ["  restored notes"])

    def test_a_persons_rewrite_after_a_known_call_is_left_alone(self):
        for command, restored in ("rm notes", ["notes"]), ("rm notes; frobnicate", [".env", "notes"]):
            with self.subTest(command):
                self.git("checkout", "a.txt")
                self.write(".env", "KEY=old")
                self.write("notes", "work")
                self.hook(command)
                (self.project / "notes").unlink()
                with sqlite3.connect(self.store / "index.sqlite") as index:
                    index.execute(f"UPDATE saves SET time = time - {60 * 10**9}")
                self.write(".env", "KEY=new")
                self.write("a.txt", "by hand")
                names = [line.split()[1] for line in self.undo().splitlines() if line.startswith("  restored")]
                self.assertEqual(sorted(names), restored)

    def test_a_whole_project_comes_back(self):
        self.write("notes", "work")
        before = self.files()
        self.hook()
        shutil.rmtree(self.project)
        self.undo(cwd=self.home)
        self.assertEqual((self.files(), self.git("status", "-s")), (before, "?? notes\n"))

    def test_with_no_loss_it_takes_the_last_edit(self):
        self.write("notes", lines("notes"))
        self.hook("sed -i 1d notes")
        self.write("notes", lines("notes", 5))
        self.undo()
        self.assertEqual(self.read("notes"), lines("notes"))

    def test_a_committed_file_that_was_overwritten(self):
        self.hook("echo x > a.txt")
        self.write("a.txt", "x\n")
        self.write("b.txt", lines("b.txt", 7))
        self.undo()
        self.assertEqual((self.read("a.txt"), self.read("b.txt")), (lines("a.txt"), lines("b.txt", 7)))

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
        self.assertIn("`argvet undo 2` brings it back", self.undo())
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
        self.assertIn("is a link or a file; move it away", self.undo(status=1))
        self.assertEqual((self.files(outside.parent), self.read("file")), (before, "mine"))

    def test_what_cannot_be_saved_is_not_replaced(self):
        self.configure(file_bytes=100)
        self.write("one", "small")
        self.write("two", "small too")
        self.hook()
        self.write("one", "x" * 200)
        (self.project / "two").unlink()
        self.write("two/inner", "kept")
        self.undo()
        self.assertEqual([self.read(name) for name in ("one", "one.argvet-1", "two/inner", "two.argvet-1")],
                         ["x" * 200, "small", "kept", "small too"])

    def test_it_moves_no_branch_and_its_advice_works(self):
        first = self.git("rev-parse", "HEAD")
        self.write("a.txt", "second")
        second = self.commit()
        self.hook()
        self.git("reset", "--hard", "HEAD^")
        advice = self.undo().split("to go back: git ")[1].split()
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
        self.assertEqual((self.git("show", ":b.txt"), self.git("rev-parse", "argvet-1/main").strip()), ("staged", second))

    def test_a_repository_that_was_made_anew(self):
        self.git("remote", "add", "origin", "../nowhere")
        before = self.git("for-each-ref")
        self.hook()
        shutil.rmtree(self.project / ".git")
        self.git("init", "-b", "other")
        self.undo()
        self.assertEqual((self.git("for-each-ref"), self.git("remote"), self.git("status", "-s")), (before, "origin\n", ""))

    def test_a_large_repository_is_copied_only_when_it_is_at_stake(self):
        self.write("large", random.Random(1).randbytes(5 << 20))
        head = self.commit()
        self.hook()
        self.assertLess(sum(path.stat().st_size for path in self.copies()), 1 << 20)
        self.hook("rm -rf .git")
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
        self.argvet("undo", env={"PATH": f"{self.home}/bin"})
        self.assertEqual(self.files(self.project / "many"), before)
        self.assertLess(len(runs.read_text()), 40)

    def test_committed_files_get_their_line_endings(self):
        self.write(".gitattributes", "*.bat eol=crlf\n")
        self.write("run.bat", b"one\r\ntwo\r\n")
        self.commit()
        self.hook()
        (self.project / "run.bat").unlink()
        self.undo()
        self.assertEqual((self.project / "run.bat").read_bytes(), b"one\r\ntwo\r\n")


class Listing(SavingTest):
    def setUp(self):
        super().setUp()
        self.write("notes", "kept\ngone\n")
        self.write(".env", "API_TOKEN=abcdef0123456789\n")
        self.hook("frobnicate notes")
        self.write("notes", "kept\n")
        (self.project / ".env").unlink()

    def test_the_list(self):
        self.assertRegex(self.argvet("saves").stdout, r"^save 1, made \d{4}-.* before: frobnicate notes\n  lost: .env, notes\n$")
        schema = json.loads((ROOT / "schemas/saves.schema.json").read_text())
        jsonschema.validate(json.loads(self.argvet("saves", "--json").stdout), schema)

    def test_the_diff_hides_secrets_from_a_pipe(self):
        diff = self.argvet("saves", "show", 1).stdout
        self.assertIn("--- notes\t(saved)\n+++ notes\t(now)\n@@ -1,2 +1 @@\n kept\n-gone\n", diff)
        self.assertIn("-API_TOKEN=REDACTED", diff)

    def test_the_diff_only_names_keys_for_a_pipe(self):
        files = {"server.txt": "-----BEGIN PRIVATE KEY-----\nunseen\n-----END PRIVATE KEY-----\n", ".pgpass": "h:1:db:dev:unseen\n"}
        for name, text in files.items():
            self.write(name, text)
        self.hook()
        for name in files:
            (self.project / name).unlink()
        diff = self.argvet("saves", "show", 2).stdout
        self.assertEqual(([name for name in files if name in diff], "unseen" in diff), (list(files), False))

    def test_clearing(self):
        self.assertRegex(self.argvet("doctor").stdout, r"Saves: \d+ KiB of 1.0 GiB")
        self.assertEqual(self.argvet("saves", "clear").returncode, 0)
        self.assertEqual((self.copies(), self.saves()), ([], []))


if __name__ == "__main__":
    unittest.main()
