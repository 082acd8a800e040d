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
                    "git restore .", "npm test; git checkout .", saying="uncommitted changes in README.md and 2 more.")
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
        self.expect("ask", "git checkout HEAD -- src", "git restore -SW src", "git reset --hard", saying="app.py and 1 more")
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
                    "cd docs && git reset --hard HEAD~1", saying="overwrite README.md")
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
        self.expect_blind("git reset --hard --recurse-submodules")
        self.git("config", "submodule.recurse", "true")
        self.expect_blind("git reset --hard")

    def test_harmless_commands_before_it(self):
        self.expect("allow", *(f"{before} git reset --hard" for before in (
            "git status; ls;", "git log --oneline | head -3 &&", "git diff > /tmp/saved.patch;", "echo x > new.txt;",
            "rm -f README.md;", "git fetch &&", "git checkout main && git pull &&", "cp README.md docs;",
            "f() { ls; }; f;", "bash -c 'git status';", "mkdir -p out; touch out/a;")))
        self.expect("allow", "git reset --hard; npm test", "echo x >> README.md; git checkout docs/guide.md",
                    "git reset --hard && git clean -fd")

    def test_commands_before_it_that_may_leave_work(self):
        self.expect_blind(*(f"{before} git reset --hard" for before in (
            "git stash pop;", "echo x >> README.md &&", "sed -i s/a/b/ src/*.py;", "npm test;", "./unknown;",
            "git apply fix.patch;", "git add -A;", "cp ~/guide.md docs;", "mv ~/README.md .;", 'echo x > "$file";',
            "tar xf a.tar;", "export GIT_DIR=/srv/other;", 'bash -c "$setup";', "git reset --soft HEAD~1;")))
        self.expect_blind("for i in 1 2; do git reset --hard; make; done", "trap 'git reset --hard' EXIT; make",
                          "git reset --hard & echo x > README.md")

    def test_a_forced_rm(self):
        self.make_untidy()
        self.expect("ask", "git rm -rf src", "git -C src rm --force app.py", saying="src/app.py")
        self.expect("allow", "git rm -rf docs", "git rm -r src", "git rm -rf --cached src", 'git rm -f "$file"')

    def test_elsewhere(self):
        self.expect_blind("ssh host git reset --hard", "docker exec app git reset --hard", 'git -C "$repo" reset --hard',
                          "GIT_WORK_TREE=/srv git reset --hard", "git --git-dir=../x reset --hard",
                          "cd ~/Documents && git reset --hard")


class Cleaning(LookingTest):
    def test_build_output_is_no_loss(self):
        (self.project / "empty").mkdir()
        self.expect("allow", "git clean -fd", "git clean -fdx", "git clean -fdX")

    def test_flags_and_paths_choose_the_files(self):
        self.make_untidy()
        self.expect("ask", "git clean -fd", "git clean -f notes", saying="notes/ideas.md and 1 more")
        self.expect("ask", "cd notes && git clean -f", "cd notes/old && git clean -fd", "git clean -fd notes/old")
        self.expect("ask", "git clean -fdX", "git clean -fdx -e notes", saying=".env and 1 more")
        self.expect("allow", "git clean -f", "git clean -fd src", "git clean -fd -e notes/", "cd docs && git clean -fdx",
                    "git clean -fd -e '*.md' -e '*.txt'", "git clean -fdx build")

    def test_a_nested_repository_needs_two_forces(self):
        self.make_repository("clone")
        self.expect("allow", "git clean -fd")
        self.expect("ask", "git clean -ffd", saying="the repository in clone")

    def test_commands_before_it(self):
        self.write(".env", "ignored\n")
        self.expect("allow", "git status; git clean -fd", "echo x > /tmp/note; git clean -fd")
        self.expect_blind("rm .gitignore; git clean -fd", "mv ~/Documents .; git clean -fd", "make; git clean -fd",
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
        self.expect_blind("git commit -m x; git branch -D merged", 'git branch -D "$name"',
                          "git branch -M topic merged; git branch -D merged")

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
        self.expect_blind("git stash; git stash drop")
        for name in ("README.md", "src/app.py"):
            self.write(name, "stashed\n")
            self.git("stash")
        self.expect("ask", "git stash drop", saying="stash@{0} (changes in src/app.py).")
        self.expect("ask", "git stash drop 1", "git stash drop 'stash@{1}'", saying="README.md")
        self.expect("ask", "git stash clear", saying="and 1 more")
        self.expect("allow", "git stash drop 2")
        self.git("stash", "apply")
        self.expect("warn", "git stash drop")
        self.expect("ask", "git stash clear", "git stash drop 1", "git stash drop; git checkout .")

    def test_worktrees(self):
        self.git("worktree", "add", "-q", "../topic")
        self.write("../topic/build/app.o", "object")
        self.expect("allow", "git worktree remove --force ../topic", "git worktree remove -f ../missing")
        self.write("../topic/draft.md", "untracked\n")
        self.expect("ask", "git worktree remove --force ../topic", "git worktree remove -f topic", saying="~/topic/draft.md")
        self.git("switch", "-q", "--detach", cwd=self.home / "topic")
        self.commit("Adrift", cwd=self.home / "topic")
        self.expect("ask", "git worktree remove --force ../topic", saying="1 commit that no branch holds")


if __name__ == "__main__":
    unittest.main()
