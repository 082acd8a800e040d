"""What git commands would lose, in real repositories."""
import unittest

from looking import LookingTest


class Discarding(LookingTest):
    def test_a_clean_tree_has_nothing_to_lose(self):
        self.write("notes/ideas.md", "untracked\n")
        (self.project / "docs/guide.md").unlink()
        self.expect("allow", "git reset --hard", "git reset --hard HEAD", "git reset --hard main", "git checkout .",
                    "git checkout -f", "git checkout -f main", "git restore -SW .", "git switch -f main",
                    "git checkout -- $files", "git checkout docs/guide.md", "sudo git -c color.ui=never reset --hard")

    def test_changes_are_named(self):
        self.make_untidy()
        self.write("docs/guide.md", "edited\n")
        self.write("README.md", "edited\n")
        self.expect("ask", "git reset --hard", "git checkout -f main", "git switch --discard-changes main",
                    "git restore .", "npm test; git checkout .", saying="uncommitted changes in README.md, docs/guide.md and src/app.py.")
        self.expect("ask", "git checkout src", "git checkout HEAD src/app.py", "git restore '*.py'", "git restore src/*",
                    saying="changes in src/app.py.")

    def test_pathspecs_and_directories_count(self):
        self.make_untidy()
        self.expect("allow", "git restore docs src/util.py", "git checkout -- . ':!src'", "cd docs && git checkout .",
                    "git -C docs restore .", "git -C docs -C api restore .", "git restore *.md", "cd docs; git restore .")
        self.expect("ask", "cd docs && git reset --hard", "git -C docs restore :/", "git -C docs restore ../src",
                    "cd docs && git checkout -f", saying="src/app.py")
        self.make_repository("../tidy")
        self.expect("allow", "git -C ../tidy reset --hard", "cd ~/tidy && git reset --hard", "cd ../tidy; git reset --hard")
        self.expect("ask", "(cd ../tidy); git reset --hard", "cd ../untidy; git reset --hard")

    def test_the_index_keeps_what_is_staged(self):
        self.write("src/app.py", "staged\n")
        self.write("src/new.py", "staged\n")
        self.git("add", "-A")
        self.expect("allow", "git checkout -- src", "git restore src", "git restore --source HEAD src/app.py")
        self.expect("ask", "git checkout HEAD -- src", "git restore -SW src", "git reset --hard", saying="src/app.py and src/new.py")
        (self.project / "src/new.py").unlink()
        self.expect("ask", "git restore -SW src/new.py")

    def test_commits_can_be_brought_back(self):
        self.write("README.md", "second\n")
        self.commit("Second")
        self.expect("warn", "git reset --hard HEAD~1", saying="1 commit off the branch")
        self.expect("warn", "git fetch && git reset --hard origin/main", 'git reset --hard "$commit"')
        self.expect("allow", "git checkout HEAD~1 -- README.md")

    def test_another_commit_overwrites_untracked_files(self):
        self.git("rm", "-q", "README.md")
        self.commit("Drop the README")
        self.write("README.md", "new and untracked\n")
        self.expect("ask", "git reset --hard HEAD~1", "git checkout -f HEAD~1", "git checkout HEAD~1 -- .",
                    "cd docs && git reset --hard HEAD~1", saying="README.md, of which git has no copy")
        self.expect("allow", "git reset --hard", "git checkout HEAD~1 -- docs")

    def test_changes_that_status_hides(self):
        self.git("update-index", "--assume-unchanged", "src/app.py")
        self.write("src/app.py", "edited\n")
        self.expect_blind("git reset --hard", "git checkout src/", "rm -rf src")
        self.expect("allow", "git checkout docs/")

    def test_submodules_count_when_git_recurses(self):
        self.make_repository("lib")
        self.commit("Add a submodule")
        self.write("lib/file.txt", "edited\n")
        self.expect("allow", "git reset --hard")
        self.expect("allow", "git submodule update --init", "git submodule foreach git clean -fd")
        self.expect("ask", "git reset --hard --recurse-submodules", "git submodule update --force",
                    "git submodule foreach git reset --hard", saying="changes in lib/file.txt")
        self.expect("ask", "git submodule deinit -f lib", "git rm -f lib")
        self.write(".gitmodules", "")
        self.git("config", "submodule.recurse", "true")
        self.expect("ask", "git reset --hard", saying="changes in lib/file.txt")
        self.git("restore", ".", cwd=self.project / "lib")
        self.expect("allow", "git reset --hard", "git submodule update -f", "git submodule foreach git reset --hard")


class LeasedPushes(LookingTest):
    PUSH = "git push --force-with-lease"

    def expect_trunk(self, *commands, **options):
        self.expect("ask", *commands, saying="git-push-force-trunk", **options)

    def test_wherever_the_trunk_is_checked_out(self):
        self.expect_trunk(self.PUSH, f"{self.PUSH} origin @", f"{self.PUSH} origin HEAD")
        self.git("switch", "-qc", "topic")
        self.git("worktree", "add", "-q", "../trunk", "main")
        self.expect("allow", self.PUSH, f"{self.PUSH} origin @")
        self.expect_trunk("git -C ../trunk push --force-with-lease", f"cd ../trunk && {self.PUSH} origin @")
        self.expect_trunk(self.PUSH, cwd=self.home / "trunk")
        self.expect("allow", "git -C ../project push --force-with-lease", cwd=self.home / "trunk")

    def test_an_upstream_that_is_the_trunk(self):
        self.git("switch", "-qc", "topic")
        self.git("config", "branch.topic.merge", "refs/heads/main")
        self.expect("allow", self.PUSH)
        self.expect_trunk("git -c push.default=upstream push --force-with-lease")
        self.git("config", "push.default", "upstream")
        self.expect_trunk(self.PUSH, f"{self.PUSH} origin topic")
        self.expect("allow", f"{self.PUSH} origin topic:topic")

    def test_a_default_branch_of_another_name(self):
        self.git("switch", "-qc", "develop")
        self.expect("allow", self.PUSH)
        self.git("update-ref", "refs/remotes/origin/develop", "HEAD")
        self.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
        self.expect_trunk(self.PUSH, f"{self.PUSH} origin develop")
        self.expect("allow", f"{self.PUSH} origin develop:topic")


class Conflicts(LookingTest):
    def test_only_what_was_done_by_hand_is_at_stake(self):
        self.clash_branches()
        for operation in ("merge", "rebase", "cherry-pick"):
            with self.subTest(operation=operation):
                self.start_conflict(operation)
                ways_out = (f"git {operation} --abort", "git reset --merge", "git reset --hard", "git checkout --theirs .")
                self.expect("allow", *ways_out, "git checkout other -- docs/guide.md", "git restore --ours docs/guide.md")
                self.git("checkout", "--theirs", "docs/guide.md")
                self.git("add", "docs")
                self.expect("allow", f"git {operation} --abort")
                self.write("docs/guide.md", "resolved by hand\n")
                self.expect("ask", "git checkout --theirs .", saying="docs/guide.md")
                self.expect("warn", "git checkout --theirs docs/guide.md", saying="docs/guide.md")
                self.git("add", "docs")
                self.expect("ask", *ways_out[:3], saying="changes in docs/guide.md.")
                self.git(operation, "--abort")

    def test_with_nothing_under_way(self):
        self.make_untidy()
        self.expect("allow", "git rebase --abort", "git merge --abort", "git cherry-pick --skip", "git reset --merge")

    def test_reversed_patches(self):
        self.make_untidy()
        self.expect("ask", "git diff | git apply -R", "git diff -R src | git apply", saying="src/app.py")
        self.expect("allow", "git diff docs | git apply -R", "git show HEAD | git apply -R", "git apply -R fix.patch",
                    "git diff | git apply -R --check", "git diff | git -C ../copy apply")

    def test_sparse_checkout(self):
        self.write("docs/api/.env", "the only copy\n")
        self.expect("ask", "git sparse-checkout set src", saying="docs/api/.env")
        self.expect("allow", "git sparse-checkout set docs", "git sparse-checkout set docs/api", "git sparse-checkout add src")


class Cleaning(LookingTest):
    def test_build_output_is_no_loss(self):
        (self.project / "empty").mkdir()
        self.expect("allow", "git clean -fd", "git clean -fdx", "git clean -fdX")

    def test_flags_and_paths_choose_the_files(self):
        self.make_untidy()
        self.expect("ask", "git clean -fd", "git clean -f notes", saying="notes/ideas.md and notes/old/plan.txt")
        self.expect("ask", "cd notes && git clean -f", "cd notes/old && git clean -fd", "git clean -fd notes/old")
        self.expect("ask", "git clean -fdX", "git clean -fdx -e notes", saying=".env and results/run1.csv")
        self.expect("allow", "git clean -f", "git clean -fd src", "git clean -fd -e notes/", "cd docs && git clean -fdx",
                    "git clean -fd -e '*.md' -e '*.txt'", "git clean -fdx build")

    def test_a_nested_repository_needs_two_forces(self):
        self.make_repository("clone")
        self.expect("allow", "git clean -fd")
        self.expect("ask", "git clean -ffd", saying="the repository in clone")

    def test_commands_before_it(self):
        self.write(".env", "ignored\n")
        self.expect("allow", "git status; git clean -fd", "echo x > /tmp/note; git clean -fd")
        self.expect_blind("rm .gitignore; git clean -fd", "mv ~/Documents .; git clean -fd",
                          "git rm --cached -r src; git clean -fd", "git checkout other && git clean -fd")


class History(LookingTest):
    def branch(self, name):
        self.git("switch", "-qc", name)
        self.write(f"{name}.txt", name)
        self.commit(name)
        self.git("switch", "-q", "main")

    def test_branches(self):
        self.git("branch", "merged")
        self.branch("topic")
        self.expect("allow", "git branch -D merged", "git branch -D missing", "git checkout main && git branch -D merged")
        self.expect("ask", "git branch -D topic", "git branch -df merged topic", saying="1 commit that only topic holds")
        self.expect_blind("git commit -m x; git branch -D merged", "git branch -M topic merged; git branch -D merged")
        self.expect("ask", 'git branch -D "$name"', "git update-ref -d refs/heads/topic", "git merge topic; git branch -D topic",
                    saying="only topic holds")
        self.expect("allow", "git update-ref -d refs/heads/merged", "git merge topic && git branch -D topic",
                    "git tag keep topic && git branch -D topic", "git push origin topic && git branch -D topic")

    def test_remote_branches(self):
        self.branch("topic")
        for name, commit in {"main": "main", "merged": "main", "production": "main", "topic": "topic"}.items():
            self.git("update-ref", f"refs/remotes/origin/{name}", commit)
        self.expect("warn", "git push origin --delete merged", "git push origin :merged", saying="is merged")
        self.expect_blind("git push origin --delete topic", "git push -d origin merged topic", "git push origin :main",
                          "git push origin :production", "git push origin :unfetched", "git push fork :merged")

    def test_branches_that_hold_each_other(self):
        self.branch("topic")
        self.git("branch", "copy", "topic")
        self.expect("allow", "git branch -D topic")
        self.expect("ask", "git branch -D topic copy", "git branch -D copy; git branch -D topic")

    def test_a_pushed_branch(self):
        self.branch("topic")
        self.git("update-ref", "refs/remotes/origin/topic", "topic")
        self.expect("allow", "git branch -D topic")
        self.expect("ask", "git fetch --prune && git branch -D topic")

    def test_a_squashed_branch(self):
        self.branch("topic")
        self.git("merge", "--squash", "topic")
        self.commit("Squashed")
        self.expect("warn", "git branch -D topic")

    def test_stashes(self):
        self.expect("allow", "git stash drop", "git stash clear")
        self.write("README.md", "edited\n")
        self.expect("ask", "git stash; git stash drop", "git stash && git stash clear", saying="changes in README.md")
        for name in ("README.md", "src/app.py"):
            self.write(name, "stashed\n")
            self.git("stash")
        self.expect("ask", "git stash drop", saying="stash@{0} (changes in src/app.py).")
        self.expect("ask", "git stash drop 1", "git stash drop 'stash@{1}'", saying="README.md")
        self.expect("ask", "git stash clear", saying="stash@{1} (changes in README.md)")
        self.expect("allow", "git stash drop 2")
        self.expect("warn", "git stash apply && git stash drop")
        self.expect("ask", "git stash apply; git stash drop", "git stash pop; git stash drop")
        self.git("stash", "apply")
        self.expect("warn", "git stash drop")
        self.expect("ask", "git stash clear", "git stash drop 1", "git stash drop; git checkout .")

    def test_worktrees(self):
        self.git("worktree", "add", "-q", "../topic")
        self.write("../topic/build/app.o", "object")
        self.expect("allow", "git worktree remove --force ../topic", "git worktree remove -f ../missing")
        self.expect("warn", "rm -rf ../topic && git worktree prune", saying="git can bring back")
        self.write("../topic/draft.md", "untracked\n")
        self.expect("ask", "git worktree remove --force ../topic", "git worktree remove -f topic", "rm -rf ../topic",
                    saying="~/topic/draft.md")
        self.git("switch", "-q", "--detach", cwd=self.home / "topic")
        self.commit("Adrift", cwd=self.home / "topic")
        self.expect("ask", "git worktree remove --force ../topic", "rm -rf ../topic", saying="1 commit that no branch holds")


if __name__ == "__main__":
    unittest.main()
