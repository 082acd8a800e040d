"""allow-once lets exactly one command through, once, in one directory, for ten minutes."""
import os
import re
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from hooking import ASKED, BLOCKED, HOSTS, HookTest


class AllowOnce(HookTest):
    def allow(self, command, host="claude"):
        code = re.search(r"argvet allow-once (\w+)", self.hook(host, command).stdout)[1]
        done = self.argvet("allow-once", code, cwd="/")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_once_on_every_host(self):
        for host in HOSTS:
            self.assertIn(BLOCKED, self.allow(BLOCKED, host))
            self.assert_silent(self.hook(host, BLOCKED), host)
            self.denial(host, self.hook(host, BLOCKED))
        self.assertEqual([record.get("allowed_once", False) for record in self.log()], [False, True, False] * len(HOSTS))

    def test_only_those_bytes_in_that_directory(self):
        self.allow(BLOCKED)
        for other in (f"{BLOCKED} ", f"{BLOCKED}; ls"):
            self.denial("claude", self.hook("claude", other))
        self.denial("claude", self.hook("claude", BLOCKED, cwd=str(self.home)))
        self.assert_silent(self.hook("claude", BLOCKED))

    def test_a_command_that_was_redacted_is_still_the_one(self):
        self.allow(f"TOKEN=first {BLOCKED}")
        self.denial("claude", self.hook("claude", f"TOKEN=second {BLOCKED}"))
        self.assert_silent(self.hook("claude", f"TOKEN=first {BLOCKED}"))

    def test_it_lapses_after_ten_minutes(self):
        for minutes, passes in [(9, True), (11, False)]:
            self.allow(ASKED)
            for slip in (self.state / "allowed").iterdir():
                os.utime(slip, (time.time() - 60 * minutes,) * 2)
            self.assertEqual(self.hook("claude", ASKED).stdout == "", passes)

    def test_of_many_hooks_at_once_one_gets_it(self):
        self.allow(BLOCKED)
        with ThreadPoolExecutor(20) as pool:
            answers = [done.stdout for done in pool.map(lambda _: self.hook("claude", BLOCKED), range(20))]
        self.assertEqual(answers.count(""), 1)

    def test_a_host_that_also_runs_claude_codes_hook_is_let_through_both(self):
        def borrowed():
            return self.hook("claude", BLOCKED, cursor_version="2", tool_name="Shell")

        self.denial("cursor", borrowed())
        self.allow(BLOCKED, "cursor")
        self.assert_silent(borrowed(), "cursor")
        self.assert_silent(self.hook("cursor", BLOCKED), "cursor")

    def test_an_unknown_code_is_an_error(self):
        self.hook("claude", BLOCKED)
        for code in ("00000000", "", "../x"):
            self.assertEqual(self.argvet("allow-once", code).returncode, 2)
        self.denial("claude", self.hook("claude", BLOCKED))

    def test_the_hook_refuses_an_agent_that_runs_it(self):
        for host in HOSTS:
            self.assertIn("guard-command", self.denial(host, self.hook(host, "argvet allow-once 3f9a1c07")))


if __name__ == "__main__":
    unittest.main()
