"""Looking changes nothing, starts nothing but git, and copes with a git that is missing, broken or slow."""
import os
import unittest

from looking import LookingTest

LOOKS = ["git reset --hard HEAD~1", "git checkout -- .", "git clean -fdx", "git stash drop", "git branch -D topic",
         "git worktree remove -f ../topic", "rm -rf src docs lib", "find . -name '*.md' -delete"]


class ReadOnly(LookingTest):
    def program(self, name, body):
        path = self.write(f"../bin/{name}", f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def fake_git(self, body):
        return {"PATH": f"{self.program('git', body).parent}:{os.environ['PATH']}"}

    def expect_unchecked(self, *commands, **options):
        self.expect("ask", *commands, saying="could not check", **options)

    def snapshot(self):
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in self.home.rglob("*")}

    def test_nothing_changes_and_no_configured_program_runs(self):
        self.make_repository("lib")
        self.write(".gitattributes", "*.md filter=a.b diff=spy\n*.py filter=long\n")
        self.write("lib/.git/info/attributes", "* filter=inner\n")
        self.commit("Second")
        self.git("worktree", "add", "-q", "../topic")
        self.write("README.md", "stashed\n")
        self.git("stash")
        spy = self.program("spy", f"echo \"$@\" >>{self.home}/spied; cat")
        for key in ("core.fsmonitor", "core.pager", "filter.a.b.clean", "filter.long.process", "diff.spy.textconv",
                    "diff.external", "core.alternateRefsCommand"):
            self.git("config", key, f"{spy} {key}")
        self.git("config", "filter.a.b.required", "true")
        self.git("config", "filter.inner.clean", f"{spy} inner", cwd=self.project / "lib")
        (self.project / ".git/hooks").mkdir(exist_ok=True)
        (self.project / ".git/hooks/post-index-change").symlink_to(spy)
        # git reads a file whose time is not that in the index, and would then refresh the index.
        for name in ("README.md", "docs/guide.md", "src/app.py", "lib/file.txt"):
            os.utime(self.project / name, (1, 1))
        before = self.snapshot()
        for command in LOOKS:
            self.assertEqual(self.check(command, env={"GIT_TRACE": str(self.home / "trace")})["notes"], [], command)
        self.assertEqual(self.snapshot(), before)
        self.expect("allow", "git reset --hard")

    def test_a_held_lock_is_no_obstacle(self):
        self.write(".git/index.lock", "")
        self.expect("allow", "git reset --hard")

    def test_commands_that_match_no_rule_start_no_process(self):
        env = self.fake_git(f"touch {self.home}/started")
        self.expect("allow", "git status && git add -A && git commit -m x", "git checkout main", "rm -f missing", "echo x > new.txt",
                    "rm -rf build node_modules /tmp/x missing", "find . -name '*.pyc' -delete", "cd src; ls", env=env)
        self.assertFalse((self.home / "started").exists())
        self.check("git reset --hard", env=env)
        self.assertTrue((self.home / "started").exists())

    def test_the_project_cannot_supply_git(self):
        self.write("git", f"#!/bin/sh\ntouch {self.home}/started\n").chmod(0o755)
        self.expect("allow", "git reset --hard", env={"PATH": f".::{os.environ['PATH']}"})
        self.assertFalse((self.home / "started").exists())

    def test_git_is_missing_or_fails(self):
        self.expect_unchecked(*LOOKS, env={"PATH": "/nonexistent"})
        self.expect_unchecked(*LOOKS, env=self.fake_git("exit 128"))
        self.expect_unchecked("git reset --hard", env=self.fake_git("exec yes"))
        self.write(".git/index", "damaged")
        self.expect_unchecked("git reset --hard", "rm -rf src", "rm README.md", "echo x > README.md")
        self.assertIn("could not be checked", self.check("git reset --hard")["notes"][0])

    def test_a_slow_git_is_ended(self):
        env = self.fake_git(f"echo $$ >>{self.home}/pids; exec sleep 100")
        self.expect_unchecked("git reset --hard; rm -rf src", env=env)
        (pid,) = (self.home / "pids").read_text().split()
        self.assertRaises(ProcessLookupError, os.kill, int(pid), 0)


if __name__ == "__main__":
    unittest.main()
