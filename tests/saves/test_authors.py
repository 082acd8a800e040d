"""Whose work a file holds, and what that does to a verdict."""
import unittest

from saving import SavingTest, lines


class WhoseWork(SavingTest):
    def test_only_what_the_conversation_wrote_is_its_own(self):
        self.agent_writes("a.txt", "mine")
        with self.call():
            self.write("staged", "mine")
            self.git("add", "staged")
        self.assertEqual([self.hook("git reset --hard", conversation=each) for each in ("one", "two")], ["warn", "ask"])
        for conversation in ("one", "two"):
            self.event("Stop", conversation=conversation)
        self.write("b.txt", "typed by the person")
        self.assertEqual(self.hook("git reset --hard"), "ask")

    def test_a_subagents_work_is_its_parents_and_not_its_fellows(self):
        self.agent_writes("a.txt", "x", agent_id="x")
        self.assertEqual([self.hook("git reset --hard", **who) for who in ({"agent_id": "x"}, {}, {"agent_id": "y"})], ["warn", "warn", "ask"])

    def test_what_overlapping_subagents_share_is_their_parents(self):
        with self.call(agent_id="x"), self.call(agent_id="y"):
            self.write("a.txt", "whose")
        self.assertEqual([self.hook("git reset --hard", **who) for who in ({}, {"agent_id": "x"})], ["warn", "ask"])
        self.rewind()
        self.assertEqual(self.read("a.txt"), lines("a.txt"))

    def test_older_work_stays_older_wherever_it_goes(self):
        self.write("notes", lines("older"))
        for step in (lambda: (self.project / "notes").rename(self.project / "renamed"),
                     lambda: self.write("renamed", lines("older", 8))):
            with self.call():
                step()
            self.assertEqual(self.hook("git clean -fd"), "ask")
        with self.call():
            self.git("stash", "-u")
        self.assertEqual(self.hook("git stash drop"), "ask")
        with self.call():
            self.git("stash", "pop")
        self.assertEqual(self.hook("git clean -fd"), "ask")

    def test_older_work_is_no_longer_at_stake_once_it_is_committed(self):
        self.write("a.txt", lines("older"))
        self.agent_writes("a.txt", lines("older", 7))
        self.git("commit", "--allow-empty", "-m", "something else")
        self.assertEqual(self.hook("git reset --hard"), "ask")
        self.commit()
        self.agent_writes("a.txt", lines("older", 8))
        self.assertEqual(self.hook("git reset --hard"), "warn")

    def test_own_work_that_was_not_saved_asks(self):
        self.configure(file_bytes=1000)
        self.agent_writes("small", "x")
        self.agent_writes("large", "x" * 1001)
        self.assertEqual((self.hook("rm small"), self.hook("rm large")), ("allow", "ask"))

    def test_a_folder_that_is_all_ones_own_goes_in_silence(self):
        for folder in ("scratch", "../drafts"):
            with self.call(f"mkdir {folder} && echo x > {folder}/a"):
                self.write(f"{folder}/a", "x")
            with self.call(f"rm -rf {folder}"):
                self.assertEqual(self.verdict, "allow")
            self.write(f"{folder}/typed", "by the person")
            self.assertEqual(self.hook(f"rm -rf {folder}"), "ask")

    def test_a_clone_that_a_call_made_is_its_own(self):
        for folder in ("nested", "../beside"):
            with self.call(f"git clone . {folder}"):
                self.git("clone", "-q", ".", folder)
            self.assertEqual(self.hook(f"rm -rf {folder}", conversation="two"), "ask")
            self.assertEqual(self.hook(f"rm -rf {folder}"), "allow")

    def test_a_container_that_the_conversation_made(self):
        with self.call("docker run -d --name web nginx"):
            pass
        self.hook("docker run -d --name db postgres", tool_use_id="failed")
        self.event("PostToolUseFailure", command="docker run -d --name db postgres", tool_use_id="failed")
        self.assertEqual([self.hook("docker rm -f web"), self.hook("docker rm -f db"), self.hook("docker rm -f web", conversation="two")],
                         ["allow", "ask", "ask"])


class SharedTree(SavingTest):
    def setUp(self):
        super().setUp()
        for conversation, names in ("one", ["a.txt", "new"]), ("two", ["b.txt"]):
            self.prompt(conversation=conversation)
            for name in names:
                self.agent_writes(name, f"by {conversation}", conversation=conversation)

    def test_a_stash_or_commit_that_takes_the_others_files_is_refused_with_a_rewrite(self):
        for command, rewrite in (("git stash", "git stash push -- a.txt"), ("git stash -u", "git stash push -u -- a.txt new"),
                                 ("git commit -am x", "git commit -m MESSAGE -- a.txt"),
                                 ("git add . && git commit -m x", "git add -- a.txt new && git commit -m MESSAGE -- a.txt new")):
            self.assertEqual(self.hook(command), "deny", command)
            self.assertIn(f"`{rewrite}`", self.reply)
            self.assertEqual(self.hook(rewrite), "allow", rewrite)

    def test_in_a_script_and_with_paths_that_are_not_known(self):
        self.write("save.sh", "git commit -am wip\n")
        for command in ("sh save.sh", "git add $(git diff --name-only) && git commit -m x", "git ls-files -m | xargs git add; git commit -m x"):
            self.assertEqual(self.hook(command), "deny", command)
        self.assertEqual(self.hook('git commit -m "$(date)" a.txt'), "allow")

    def test_what_the_other_has_staged(self):
        self.assertEqual([self.hook(command) for command in ("git add a.txt && git commit -m x", "git stash list", "git stash pop")], ["allow"] * 3)
        self.git("add", "b.txt")
        self.assertEqual(self.hook("git add a.txt && git commit -m x"), "deny")

    def test_a_removal_has_an_author_too(self):
        with self.call("git checkout b.txt; rm src/c.txt", conversation="two"):
            self.git("checkout", "b.txt")
            self.remove("src/c.txt")
        self.assertEqual(self.hook("git commit -am x"), "deny")

    def test_once_the_other_has_finished_all_may_be_committed(self):
        self.event("Stop", conversation="two")
        self.assertEqual(self.hook("git add -A && git commit -m all"), "allow")


if __name__ == "__main__":
    unittest.main()
