"""git's own data, and files that git keeps only in a filtered form."""
import os
import random
import shutil
import subprocess
import tempfile
import unittest

from saving import SavingTest, lines


class GitData(SavingTest):
    def branch_with_work(self):
        self.git("switch", "-qc", "topic")
        self.write("draft", lines("draft"))
        self.commit()
        self.git("switch", "-q", "main")

    def prune(self):
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "-q", "--prune=now")

    def test_hooks_settings_and_tags(self):
        self.write(".git/hooks/pre-push", "make check").chmod(0o755)
        self.git("remote", "add", "origin", "../nowhere")
        self.git("tag", "-a", "v1", "-m", "first")
        with self.call():
            self.git("tag", "-d", "v1")
            self.remove(".git/hooks", ".git/config")
        self.assertRegex(self.said, r"\.git/config.*pre-push.*the tag v1")
        self.undo()
        self.assertEqual((self.git("remote"), self.git("tag", "-n1").split(), os.access(self.project / ".git/hooks/pre-push", os.X_OK)),
                         ("origin\n", ["v1", "first"], True))

    def test_notes_and_a_branch_whose_name_is_taken(self):
        self.branch_with_work()
        self.git("notes", "add", "-m", "findings")
        with self.call():
            self.git("update-ref", "-d", "refs/notes/commits")
            self.git("branch", "-D", "topic")
        self.git("branch", "topic/two")
        self.assertIn("the branch argvet-1/topic", self.undo(status=1))
        self.assertEqual((self.git("notes", "show"), self.git("show", "argvet-1/topic:draft")), ("findings\n", lines("draft")))

    def test_linked_worktrees(self):
        self.branch_with_work()
        side = self.home / "side"
        self.git("worktree", "add", "-b", "side", side)
        with self.call(cwd=side):
            self.git("branch", "-D", "topic")
        self.undo()
        with self.call():
            self.remove(".git")
        self.undo()
        self.assertEqual((self.git("show", "topic:draft"), self.git("status", "-s", cwd=side)), (lines("draft"), ""))

    def test_a_removed_worktree_is_a_loss_if_only_its_head_led_to_commits(self):
        side = self.home / "side"
        for has_commit in (False, True):
            self.git("worktree", "add", "--detach", side)
            if has_commit:
                self.write(side / "draft", lines("draft"))
                self.commit(cwd=side)
            with self.call("git worktree remove ../side"):
                self.git("worktree", "remove", side)
            self.undo()
            self.assertEqual(("destroyed" in self.said, side.exists()), (has_commit, has_commit))
        self.assertEqual(self.git("show", "HEAD:draft", cwd=side), lines("draft"))

    def test_only_what_comes_back_is_called_saved(self):
        self.write(".git/lfs/objects/ab/cd/abcd1234", "an unpushed version")
        for name, is_saved in (("index", False), ("logs", False), ("config", True), ("lfs", True)):
            self.hook(f"rm -r .git/{name}")
            self.assertEqual("A copy is saved" in self.reply, is_saved, name)
        self.remove(".git/lfs")
        self.undo()
        self.assertEqual(self.read(".git/lfs/objects/ab/cd/abcd1234"), "an unpushed version")

    def test_a_branch_and_a_stash_outlive_a_prune(self):
        self.branch_with_work()
        self.write("a.txt", lines("stashed"))
        self.git("stash")
        with self.call():
            self.git("branch", "-D", "topic")
            self.git("stash", "clear")
            self.prune()
        self.undo()
        self.assertEqual((self.git("show", "topic:draft"), self.git("show", "stash:a.txt")), (lines("draft"), lines("stashed")))
        self.redo()
        self.assertEqual((self.git("branch", "--list", "topic"), self.git("stash", "list")), ("", ""))

    @unittest.skipUnless(os.path.isdir("/dev/shm"), "needs a second file system")
    def test_from_another_file_system_what_no_remote_holds_is_kept(self):
        self.env["XDG_STATE_HOME"] = self.enterContext(tempfile.TemporaryDirectory(dir="/dev/shm"))
        self.configure(save_bytes=200_000)
        self.write("large", random.Random(1).randbytes(400_000))
        self.commit()
        self.git("update-ref", "refs/remotes/origin/main", "HEAD")
        self.branch_with_work()
        self.prune()
        with self.call():
            self.git("branch", "-D", "topic")
            self.prune()
        self.undo()
        self.assertEqual(self.git("show", "topic:draft"), lines("draft"))
        self.git("fsck")

    def test_a_repository_with_reftable(self):
        self.remove(".git")
        if subprocess.run(["git", "init", "-q", "--ref-format=reftable", "-b", "main"], cwd=self.project, env=self.env, capture_output=True).returncode:
            self.skipTest("needs git 2.45")
        self.commit()
        self.branch_with_work()
        before = self.git("for-each-ref")
        for afterwards in (["--version"], ["init", "-q"]):
            with self.call():
                self.remove(".git")
                self.git(*afterwards)
            self.undo()
            self.assertEqual((self.git("for-each-ref"), self.git("status", "-s")), (before, ""))


class Filters(SavingTest):
    def check_filter(self, name, content):
        self.write(name, content)
        self.commit()
        self.assertNotEqual(subprocess.run(["git", "show", f"HEAD:{name}"], cwd=self.project, env=self.env, capture_output=True).stdout, content)
        self.lose("notes")
        self.undo()
        self.assertEqual((self.project / name).read_bytes(), content)
        for harm in (lambda: self.remove(name), lambda: self.remove(name, ".git")):
            with self.call():
                harm()
            self.undo()
            self.assertEqual((self.project / name).read_bytes(), content)
        with self.call("git switch -c other; git commit -am x; git switch main"):
            self.git("switch", "-qc", "other")
            self.write(name, content[::-1])
            self.git("commit", "-qam", "reversed")
        self.assertEqual(self.said, "")
        with self.call("git switch main"):
            self.git("switch", "-q", "main")
        self.assertEqual((self.said, (self.project / name).read_bytes()), ("", content))

    @unittest.skipUnless(shutil.which("git-lfs"), "needs git-lfs")
    def test_git_lfs(self):
        self.git("lfs", "install", "--local")
        self.git("lfs", "track", "*.bin")
        self.check_filter("model.bin", random.Random(1).randbytes(5000))

    @unittest.skipUnless(shutil.which("git-crypt"), "needs git-crypt")
    def test_an_edit_that_git_discards_and_the_copy_beside_a_filtered_file(self):
        self.git("config", "filter.turn.clean", "tr a-z n-za-m")
        self.git("config", "filter.turn.smudge", "tr a-z n-za-m")
        self.write(".gitattributes", "vault filter=turn\n")
        self.write("vault", lines("vault", 40))
        self.commit()
        with self.call():
            self.replace("vault", "line 3\n", "by hand\n")
        self.assertEqual(self.said, "")
        self.replace("vault", "line 4\n", "by the person\n")
        with self.call():
            self.git("checkout", "vault")
        self.assertIn("destroyed work: vault", self.said)
        self.write("vault", "later")
        self.undo(status=1)
        self.assertIn("by hand", self.read("vault.argvet-3"))
        self.assertEqual(self.git("status", "-s"), " M vault\n")

    def test_git_crypt_and_its_key(self):
        self.git("crypt", "init")
        self.write(".gitattributes", "vault filter=git-crypt\n")
        self.check_filter("vault", lines("plain").encode())
        key = (self.project / ".git/git-crypt/keys/default").read_bytes()
        with self.call():
            self.remove(".git/git-crypt")
        self.undo()
        self.assertEqual((self.project / ".git/git-crypt/keys/default").read_bytes(), key)


if __name__ == "__main__":
    unittest.main()
