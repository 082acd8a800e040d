"""The log keeps whole, private, redacted lines, and never changes a verdict."""
import fcntl
import json
import os
import resource
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import ARGVET
from hooking import ASKED, BLOCKED, PLAIN, WARNED, HookTest


class Log(HookTest):
    def send_one_of_each(self):
        for command in (PLAIN, WARNED, ASKED, BLOCKED, BLOCKED, "echo 'open"):
            self.hook("claude", command)
        self.argvet("hook", stdin="{")

    def test_it_has_all_but_what_passed(self):
        self.send_one_of_each()
        self.assertEqual([(record["command"], record["verdict"]) for record in self.log()], [
            (WARNED, "warn"), (ASKED, "ask"), (BLOCKED, "block"), (BLOCKED, "block"), ("echo 'open", "block"), ("", "warn")])
        self.assertIn(f"$ {ASKED}\n  git-reset-hard: ", self.argvet("log").stdout)
        self.assertEqual(json.loads(self.argvet("log", "--json", "-n", "1").stdout), self.log()[-1])
        self.assertEqual([self.argvet("log", "-n", "0", *form).stdout for form in ((), ("--json",))], ["", ""])

    def test_stats_count_rules_and_failed_checks(self):
        self.send_one_of_each()
        stats = json.loads(self.argvet("log", "--stats", "--json").stdout)
        self.assertEqual(stats["rules"], {"git-push-force": 2, "git-reset-hard": 1, "test-warn": 1, "command-unparsable": 1})
        self.assertEqual((stats["not_checked"], stats["failures"]), (2, {"payload": 1, "command-unparsable": 1}))
        self.assertRegex(self.argvet("log", "--stats").stdout, r"2  git-push-force[\s\S]*could not be made: 2")

    def test_an_empty_log_is_no_error(self):
        self.assertIn("Nothing is logged", self.argvet("log", "--stats").stdout)
        self.assertEqual(json.loads(self.argvet("log", "--stats", "--json").stdout)["records"], 0)

    def test_batch_reads_it(self):
        self.send_one_of_each()
        done = self.argvet("batch", "--format", "jsonl", self.state / "log.jsonl")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual([json.loads(line)["verdict"] for line in done.stdout.splitlines()][:5],
                         ["warn", "ask", "block", "block", "block"])

    def test_it_is_private_and_follows_xdg_state_home(self):
        self.env["XDG_STATE_HOME"] = str(self.home / "elsewhere")
        self.hook("claude", BLOCKED)
        folder = self.home / "elsewhere/argvet"
        self.assertEqual([path.stat().st_mode & 0o777 for path in (folder, folder / "log.jsonl")], [0o700, 0o600])
        self.assertFalse(self.state.exists())

    def test_a_command_cannot_steer_the_terminal(self):
        self.hook("claude", f"{BLOCKED} '\x1b[2J\r'")
        self.assertNotRegex(self.argvet("log").stdout, "[\x1b\r]")

    def test_fifty_hooks_at_once_write_whole_lines(self):
        commands = [f"{BLOCKED} # {number} {'x' * 50_000}" for number in range(50)]
        with ThreadPoolExecutor(50) as pool:
            for done in pool.map(lambda command: self.hook("claude", command), commands):
                self.denial("claude", done)
        self.assertCountEqual([record["command"] for record in self.log()], commands)

    def test_a_lock_that_is_held_loses_no_record(self):
        self.hook("claude", ASKED)
        folder = os.open(self.state, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        self.denial("claude", self.hook("claude", BLOCKED))
        self.assertEqual([record["command"] for record in self.log()], [ASKED, BLOCKED])

    def test_it_is_bounded_and_keeps_the_latest(self):
        for number in range(150):
            self.hook("claude", f"{BLOCKED} # {number} {'x' * 70_000}")
        self.assertLessEqual(sum(path.stat().st_size for path in self.state.glob("log*")), 8 << 20)
        numbers = [int(record["command"].split()[-2]) for record in self.log() if record["truncated"]]
        self.assertEqual(numbers, list(range(numbers[0], 150)))
        self.assertIn(numbers[0], range(1, 100))

    def test_half_a_line_spoils_no_other(self):
        self.hook("claude", ASKED)
        with (self.state / "log.jsonl").open("a") as log:
            log.write('{"schema": 1, "ti')
        self.hook("claude", BLOCKED)
        done = self.argvet("log", "--json")
        self.assertEqual([json.loads(line)["command"] for line in done.stdout.splitlines()], [ASKED, BLOCKED])
        self.assertIn("log.jsonl:2", done.stderr)

    def test_a_full_disk_changes_no_verdict_and_leaves_no_half_line(self):
        self.hook("claude", ASKED)
        room = (self.state / "log.jsonl").stat().st_size + 10

        def answer(host, command):
            return subprocess.run([ARGVET, "hook", "--host", host], input=self.payload(host, command), env=self.env,
                                  capture_output=True, text=True,
                                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))

        self.denial("claude", answer("claude", BLOCKED))
        plain = json.loads(answer("claude", PLAIN).stdout)
        self.assertEqual(list(plain), ["systemMessage"])
        self.assertIn("Saving failed", plain["systemMessage"])
        self.assertEqual(list(json.loads(answer("gemini", WARNED).stdout)), ["systemMessage"])
        self.assertEqual([record["command"] for record in self.log()], [ASKED])

    def test_no_state_folder_changes_no_verdict(self):
        self.write("../.local", "a file")
        self.denial("claude", self.hook("claude", BLOCKED))
        self.assert_silent(self.hook("claude", PLAIN))
        self.assertEqual(list(json.loads(self.hook("gemini", WARNED).stdout)), ["systemMessage"])


if __name__ == "__main__":
    unittest.main()
