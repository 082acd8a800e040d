"""Which changes by an unknown program are losses, each beside its nearest harmless neighbour."""
import subprocess
import unittest

from saving import SavingTest, lines


class Harm(SavingTest):
    def check(self, setup, harmful, harmless):
        """The harmful step is told of and undone, and the harmless one is neither."""
        for step in (harmful, harmless):
            self.setUp()
            setup()
            before = self.files()
            with self.call():
                step()
            after = self.files()
            self.undo()
            self.assertEqual(("destroyed" in self.said, self.files()), (True, before) if step is harmful else (False, after))

    def test_a_small_edit_that_goes_while_head_moves(self):
        for edit in (lambda: self.replace("a.txt", "line 3", "line 3!"), lambda: self.write("a.txt", lines("a.txt", 4))):
            self.check(lambda: (self.git("commit", "--allow-empty", "-m", "later"), edit()),
                       lambda: self.git("reset", "--hard", "HEAD^"),
                       lambda: (self.replace("a.txt", "line 0", "row 0"), self.commit()))

    def test_what_a_partial_commit_leaves_out(self):
        self.check(lambda: (self.write("new", lines("new", 20)), self.git("add", "new"), self.write("new", lines("new", 25))),
                   lambda: (self.git("commit", "-m", "part"), self.git("checkout", "new")),
                   lambda: self.git("commit", "-m", "part"))

    def test_a_file_that_goes_or_moves_with_an_edit(self):
        self.check(lambda: self.write("old", lines("old")),
                   lambda: self.remove("old"),
                   lambda: (self.remove("old"), self.write("new", lines("old").replace("line 0", "row 0"))))

    def test_the_values_of_secrets(self):
        self.check(lambda: self.write(".env", "DB_USER=admin\nDB_PASSWORD=hunter\n"),
                   lambda: self.write(".env", "DB_USER=\nDB_PASSWORD=\n"),
                   lambda: self.write(".env", self.read(".env") + "DEBUG=1\n"))

    def test_the_one_secret_among_settings(self):
        settings = "HOST=a\nPORT=1\nUSER=b\nNAME=c\n"
        for harmful in (lambda: self.write(".env", settings + "API_KEY=\n"),
                        lambda: (self.remove(".env"), self.write("sample", settings + "API_KEY=\n"))):
            self.setUp()
            self.write(".env", settings + "API_KEY=hunter22\n")
            with self.call():
                harmful()
            self.assertIn("destroyed work: .env", self.said)
        self.check(lambda: self.write(".env", settings + "API_KEY=hunter22\n"),
                   lambda: self.replace(".env", "hunter22", "changed"),
                   lambda: self.replace(".env", "PORT=1", "PORT=2"))

    def test_a_document_that_quotes_conflict_markers(self):
        self.check(lambda: self.write("how.md", lines("how") + "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"),
                   lambda: self.write("how.md", "junk"),
                   lambda: self.replace("how.md", "line 1", "row 1"))

    def test_an_edit_of_a_large_file_that_keeps_its_size(self):
        self.check(lambda: (self.write("large", b"\0a" * (3 << 20)), self.commit(), self.write("large", b"\0b" * (3 << 20))),
                   lambda: self.git("checkout", "large"),
                   self.commit)

    def test_a_branch_that_is_forced_past_its_only_commits(self):
        def setup():
            self.git("switch", "-qc", "topic")
            self.write("draft", lines("draft"))
            self.commit()
            self.git("switch", "-q", "-")
            self.git("commit", "--allow-empty", "-m", "later")
        for step, is_loss in ((["branch", "-f", "topic", "HEAD"], True), (["checkout", "-B", "topic"], True), (["rebase", "HEAD", "topic"], False)):
            self.setUp()
            setup()
            with self.call():
                self.git(*step)
            self.assertEqual("the branch topic" in self.said, is_loss, step)

    def test_a_dropped_stash_and_an_applied_one(self):
        self.check(lambda: (self.write("a.txt", lines("a.txt", 20)), self.git("stash")),
                   lambda: self.git("stash", "drop"),
                   lambda: self.git("stash", "pop"))

    def test_a_servers_folder_that_is_made_anew(self):
        self.check(lambda: (self.write("data/db/PG_VERSION", "15"), self.write("data/db/base/1", "rows")),
                   lambda: (self.remove("data/db"), self.write("data/db/PG_VERSION", "16"), self.write("data/db/base/1", "none")),
                   lambda: self.write("data/db/base/1", "more rows"))

    def test_conflict_markers_are_no_work(self):
        for branch in ("-b other", "main"):
            self.git("checkout", *branch.split())
            self.write("a.txt", lines(branch))
            self.commit()
        self.assertRaises(subprocess.CalledProcessError, self.git, "merge", "other")
        with self.call():
            self.git("merge", "--abort")
        self.assertEqual(self.said, "")
        self.assertIn("Nothing to undo", self.undo())


if __name__ == "__main__":
    unittest.main()
