"""The shipping pack, conditions on branches, and what git's configuration makes of a command."""
import unittest

from looking import LookingTest


class CloneTest(LookingTest):
    """`project` is on `develop`, which is the default branch of `origin`."""

    def setUp(self):
        super().setUp()
        self.git("branch", "-M", "develop")
        self.git("remote", "add", "origin", "../nowhere.git")
        self.git("update-ref", "refs/remotes/origin/develop", "HEAD")
        self.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")

    def as_user(self, **fields):
        self.write("../.config/argvet/config.json", {"schema_version": 1, **fields})


class Shipping(CloneTest):
    def test_it_is_off_by_default(self):
        self.expect("allow", "git push", "vercel --prod", "gh pr merge 1 --admin", "gh release create v1")

    def test_its_fixtures_hold(self):
        self.as_user(packs={"shipping": True})
        result = self.argvet("rules", "test")
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_every_spelling_of_a_push_to_the_default_branch(self):
        self.as_user(packs={"shipping": True})
        self.git("config", "alias.up", "push")
        self.expect("ask", "git push", "git push origin HEAD", "git push -u origin @", "git push origin topic:develop",
                    'git push origin "$(git branch --show-current)"', "cd src && git -C .. push", "git up",
                    saying="push-default-branch")
        self.expect("allow", "git push origin topic", "git switch -c topic && git push", "git push origin main")

    def test_users_patterns_have_the_same_conditions(self):
        def rule(**pattern):
            return {"tier": "ask", "why": "w", "successor": "s", "pattern": pattern}
        self.as_user(entries={"a": rule(command="git", subcommand="commit", current_branch=":default"),
                              "b": rule(command="git", pushed_branch="release/*"),
                              "c": rule(command="bump", current_branch="dev*")})
        self.expect("ask", "git commit -m a", "git push origin HEAD:release/2", "git push --all", "bump")
        self.expect("allow", "git switch -c topic && git commit -m a", "git push", "git log release/2",
                    "git checkout -b topic; bump")

    def test_scripts_count_and_scanned_files_do_not(self):
        script = self.write("release.sh", "kubectl --context prod apply -f k8s\nnpm publish\n")
        self.assertEqual([finding["rule"] for finding in self.check("sh release.sh")["findings"]],
                         ["production-write", "package-publish"])
        self.assertEqual(self.argvet("scan", script).returncode, 0)


class GitConfiguration(CloneTest):
    def test_aliases(self):
        for name, meaning in {"co": "checkout", "undo": "reset --hard", "oops": "undo", "st": "status", "a": "b", "b": "a",
                              "ship": "!git push -f origin main", "wipe": "!f() { rm -rf \"$1\"; }; f",
                              "status": "reset --hard"}.items():
            self.git("config", f"alias.{name}", meaning)
        self.expect("allow", "git undo", "git st; git reset --hard")
        self.make_untidy()
        self.expect("ask", "git co -- .", "git undo", "git OOPS", "cd / && git -C ~/project undo", "cd src; git wipe notes")
        self.expect("block", "git ship", "git wipe ~")
        self.expect("allow", "git st", "git co -b topic", "git a", "git status", "git wipe build", "git -c alias.undo=log undo")

    def test_aliases_that_the_line_defines(self):
        self.expect("block", "git config --global alias.x 'push -f' && git x", "git -c alias.x='!git push -f' x",
                    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0='push -f' git x")
        self.expect("allow", "git config alias.x 'push -f'", "git -c alias.log='push -f' log")

    def test_a_mirror_remote(self):
        self.git("remote", "add", "--mirror=push", "backup", "../backup.git")
        self.assertEqual([finding["rule"] for finding in self.check("git push backup")["findings"]], ["git-push-mirror"])
        self.expect("allow", "git push", "git push origin", "git push -n backup")
        self.git("config", "remote.pushDefault", "backup")
        self.assertEqual([finding["rule"] for finding in self.check("git push")["findings"]], ["git-push-mirror"])


if __name__ == "__main__":
    unittest.main()
