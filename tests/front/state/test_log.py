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

SECRET = "s3cr3tV4lue"
# Put together here, so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + SECRET * 3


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
        self.assert_silent(answer("claude", PLAIN))
        self.assertEqual(list(json.loads(answer("gemini", WARNED).stdout)), ["systemMessage"])
        self.assertEqual([record["command"] for record in self.log()], [ASKED])

    def test_no_state_folder_changes_no_verdict(self):
        self.write("../.local", "a file")
        self.denial("claude", self.hook("claude", BLOCKED))
        self.assert_silent(self.hook("claude", PLAIN))
        self.assertEqual(list(json.loads(self.hook("gemini", WARNED).stdout)), ["systemMessage"])


class Redaction(HookTest):
    def logged(self, command):
        self.hook("claude", f"{WARNED}; {command}")
        return self.log()[-1]["command"].removeprefix(f"{WARNED}; ")

    def test_credentials_are_never_written(self):
        """`@` stands for the secret, and NUL for an at sign."""
        for command in [
                "API_TOKEN=@ make", "export DB_PASSWORD='@'", "PGPASSWORD=@ psql", "tool --password @", "tool --api-key=@",
                'curl -H "Authorization: Bearer @" x', "curl -H 'X-Api-Key: @' x", "curl -u me:@ x", "mysql -uroot -p@",
                "git clone https://me:@\0example.invalid/a", "curl 'x?access_token=@&a=b'",
                """curl -d '{"password": "@"}' x""", r'curl -d "{\"secret\":\"@\"}" x', "sshpass -p @ ssh x",
                "docker login -p @", "redis-cli -a @", "aws configure set aws_secret_access_key @",
                "psql -c \"alter user a password '@'\"", "TOKEN=@ echo 'open", "curl --cookie id=@ x",
                "cat <<E\n-----BEGIN RSA PRIVATE" + " KEY-----\n@\n-----END RSA PRIVATE KEY-----\nE", f"echo {TOKEN}",
                f"rm -rf /srv/{TOKEN}", f"git push --force https://{TOKEN}\0example.invalid/a main"]:
            with self.subTest(command):
                self.assertIn("REDACTED", self.logged(command.replace("@", SECRET).replace("\0", "@")))
                self.assertNotIn(SECRET, (self.state / "log.jsonl").read_text().splitlines()[-1])

    def test_nor_kept_with_a_warning_that_waits(self):
        self.hook("gemini", f"{WARNED} --token {SECRET}")
        self.assertEqual([path for path in self.state.rglob("*") if path.is_file() and SECRET in path.read_text()], [])

    def test_everything_else_stays(self):
        for command in ['curl -H "Authorization: Bearer $TOKEN" x', "TOKEN=$(cat f) make", "mkdir -p a/b", "mysql -p db",
                        "grep -r token src", "git clone ssh://git@example.invalid/a", "ls sk-learn", "docker run -p 80:80 a"]:
            self.assertEqual(self.logged(command), command)


if __name__ == "__main__":
    unittest.main()
