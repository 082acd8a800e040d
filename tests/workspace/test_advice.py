"""What a line saves first is not at stake, and what a finding offers works in that very state."""
import re
import subprocess
import unittest

from looking import LookingTest

DESTRUCTIVE = [
    "git reset --hard", "git checkout .", "git checkout HEAD -- src", "git restore src/app.py", "git checkout --theirs .",
    "git clean -fd", "git clean -fdx", "git rm -rf src", "git diff | git apply -R", "git merge --abort", "git stash drop",
    "git stash clear", "git branch -D other", "rm -rf src", "rm -rf notes results", "rm .env", "rm notes/ideas.md",
    "cp README.md .env", "cd notes && rm -rf old", "find . -name '*.md' -delete", "rm -rf ~/Documents", "rm ~/.zshrc"]


class SavingFirst(LookingTest):
    def setUp(self):
        super().setUp()
        self.make_untidy()

    def test_what_is_saved_is_not_at_stake(self):
        for command in (
                "git stash; git reset --hard", "git stash -u && git reset --hard && git clean -fd",
                "git stash -a && git clean -fdx", "git stash push -- src && git checkout .",
                "git add -A && git commit -m x && git reset --hard && rm -rf notes",
                "git commit -am x || exit; git reset --hard", "git add src && git checkout .",
                "git diff > /tmp/a.patch && git checkout .", "cp src/app.py /tmp/a; git checkout src/app.py",
                "cp -r notes backup && rm -rf notes", "tar czf notes.tgz notes && rm -rf notes", "cat .env > .env.old; rm .env",
                "mkdir keep; mv notes/* keep; rm -rf notes", "mv .env .env.old && cp README.md .env",
                "echo x >> README.md && git commit -am x && git reset --hard"):
            with self.subTest(command=command):
                self.assertIn(self.check(command)["verdict"], ("allow", "warn"))

    def test_what_is_left_still_counts(self):
        self.expect("ask", "git stash && git clean -fd", "git commit -am x && rm -rf notes", "git add -A && git reset --hard",
                    "cp notes/old/plan.txt /tmp && rm -rf notes", "cp notes /tmp; rm -rf notes", "mv notes/* gone/; rm -rf notes",
                    "cp -r notes/old notes/new && rm -rf notes", "cp -r notes b && rm -rf notes b",
                    "tar cf /tmp/a.tar --exclude '*.md' notes && rm -rf notes", saying="notes/ideas.md")
        self.expect("ask", "git stash -u && git clean -fdx", "git add -A && git commit -m x && rm .env", saying=".env")
        self.expect("ask", *(f"{before} git reset --hard" for before in (
            "git commit -am x;", "git commit -m x &&", "git stash ||", "test -e a && git stash;", "git stash && git stash pop &&",
            "git stash push docs &&", "git diff --stat > /tmp/a &&", "git diff &&", "git diff --cached > /tmp/a &&",
            "git -C ../other stash &&", "git stash &", "git stash; git stash drop;")), saying="src/app.py")

    def test_a_staged_version_needs_saving_too(self):
        self.git("add", "src/app.py")
        self.write("src/app.py", "edited again\n")
        self.expect("ask", "git diff > /tmp/a && git reset --hard", "cp src/app.py /tmp/a && git reset --hard")
        self.expect("allow", "git stash && git reset --hard")


class Advice(LookingTest):
    def offers(self):
        """Each command that a finding offers as a first step, after checking that the whole line then passes."""
        offered = set()
        for command in DESTRUCTIVE:
            for finding in self.check(command)["findings"]:
                quoted = re.findall("`([^`]+)`", finding["successor"])
                with self.subTest(command=command, advice=finding["successor"]):
                    self.assertTrue(quoted or "user" in finding["successor"] or finding["verdict"] == "warn")
                    for step in quoted:
                        line = f"{step} {command}" if step.endswith("&&") else step
                        self.assertIn(self.check(line)["verdict"], ("allow", "warn"), line)
                offered.update(step.removesuffix(" &&") for step in quoted if step.endswith("&&"))
        return offered

    def follow(self, offered):
        """Runs argvet's own advice, which only copies, on this test's files."""
        for step in sorted(offered, key=lambda step: " stash" in step):
            self.assertRegex(step, "^(tar -cf|git (tag|stash))")
            identity = {f"GIT_{role}_{field}": "test" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}
            subprocess.run(["bash", "-c", step], cwd=self.project, env={**self.env, **identity}, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        (self.home / "tmp").mkdir()
        self.env["TMPDIR"] = str(self.home / "tmp")
        self.clash_branches()
        self.write("README.md", "stashed\n")
        self.git("stash")

    def test_in_an_untidy_tree(self):
        self.make_untidy()
        self.write("notes/it's $(odd).md", "the only copy\n")
        offered = self.offers()
        self.assertEqual({step.split()[1] for step in offered}, {"-cf", "tag", "stash"})
        self.follow(offered)

    def test_in_a_conflict_it_offers_no_stash(self):
        self.start_conflict("merge")
        self.make_untidy()
        self.write("docs/guide.md", "resolved by hand\n")
        offered = self.offers()
        self.assertEqual({step.split()[1] for step in offered}, {"-cf", "tag"})
        self.follow(offered)
        self.expect("ask", "git stash; git reset --hard")

    def test_it_follows_the_evidence(self):
        self.make_untidy()
        (finding,) = self.check("git clean -fdx")["findings"]
        self.assertIn("delete .env, notes/ideas.md", finding["why"])
        self.assertNotIn(">>", self.check("rm ~/.zshrc")["findings"][0]["successor"])
        self.git("restore", ".")
        self.assertNotIn("save", self.check("git reset --hard HEAD~1")["findings"][0]["successor"])


if __name__ == "__main__":
    unittest.main()
