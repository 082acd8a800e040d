"""The hook speaks each host's protocol, and fails the way that docs/reference/hosts.md says."""
import json
import os
import subprocess
import unittest

from harness import ARGVET
from hooking import ASKED, BLOCKED, HOSTS, PLAIN, WARNED, HookTest


class Protocols(HookTest):
    def test_no_opinion_is_silence(self):
        for host in HOSTS:
            self.assert_silent(self.hook(host, PLAIN), host)
        self.assertEqual(self.log(), [])

    def test_a_block_is_the_hosts_own_denial_with_the_part_and_the_successor(self):
        finding = self.check(BLOCKED)["findings"][0]
        for host in HOSTS:
            with self.subTest(host):
                reason = self.denial(host, self.hook(host, f"ls && {BLOCKED}"))
                for part in ("git-push-force", f"`{BLOCKED}`", finding["why"], finding["successor"]):
                    self.assertIn(part, reason)

    def test_the_host_is_told_from_the_payload(self):
        for host in HOSTS:
            self.denial(host, self.argvet("hook", stdin=self.payload(host, BLOCKED), env={"CLAUDE_PROJECT_DIR": "/"}))
        self.assertEqual(tuple(record["host"] for record in self.log()), HOSTS)

    def test_ask_goes_only_to_a_host_that_can_ask(self):
        for host in ("claude", "qwen", "copilot"):
            answer = json.loads(self.hook(host, ASKED).stdout)
            self.assertEqual(answer.get("hookSpecificOutput", answer)["permissionDecision"], "ask")
        for host in ("codex", "gemini", "cursor", "opencode", "kimi", "droid"):
            self.assertIn("stop and ask them", self.denial(host, self.hook(host, ASKED)))

    def test_a_warning_decides_nothing(self):
        text = "argvet warn [test-warn] `stumble`: Mind the step. Instead: Go on."
        both = {"systemMessage": text, "hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": text}}
        for host, lines in {"claude": [both], "codex": [both], "gemini": [{"systemMessage": text}],
                            "qwen": [{"systemMessage": text}], "opencode": [{"decision": "warn", "reason": text}],
                            "copilot": [{"type": "progress", "message": text}, {"additionalContext": text}],
                            "cursor": [{}]}.items():
            done = self.hook(host, WARNED)
            self.assertEqual((done.returncode, list(map(json.loads, done.stdout.splitlines()))), (0, lines))
            self.assertEqual(done.stderr, text + "\n" if host == "cursor" else "")

    def test_a_warning_that_must_wait_comes_once_after_its_own_command(self):
        for host, event in [("gemini", "AfterTool"), ("qwen", "PostToolUse"), ("qwen", "PostToolUseFailure"), ("droid", "PostToolUse")]:
            self.hook(host, WARNED)
            self.assert_silent(self.hook(host, BLOCKED, hook_event_name=event))
            output = json.loads(self.hook(host, WARNED, hook_event_name=event).stdout)["hookSpecificOutput"]
            self.assertEqual(output["hookEventName"], event)
            self.assertIn("Mind the step.", output["additionalContext"])
            self.assert_silent(self.hook(host, WARNED, hook_event_name=event))

    def test_a_call_is_judged_in_its_own_directory(self):
        for host, key in [("gemini", "dir_path"), ("qwen", "directory"), ("opencode", "workdir"), ("kimi", "cwd")]:
            for directory in ("..", str(self.home)):
                self.assertIn("guard-own-files", self.denial(host, self.hook(host, "rm -r .config/argvet", {key: directory})))
            self.assertNotIn("guard-own-files", self.hook(host, "rm -r .config/argvet").stdout)

    def test_a_command_is_read_as_zsh_where_the_host_runs_that(self):
        def is_zsh(host, **env):
            return "git-push-force" in self.argvet("hook", stdin=self.payload(host, "a=(-v --force); git push $a origin main"), env=env).stdout

        zsh, bash = "/bin/zsh", "/bin/bash"
        self.assertEqual([host for host in HOSTS if host != "codex" and is_zsh(host, SHELL=zsh)], ["claude", "opencode"])
        self.assertEqual([is_zsh("claude", SHELL=bash), is_zsh("claude", SHELL=zsh, CLAUDE_CODE_SHELL=bash),
                          is_zsh("claude", SHELL=bash, CLAUDE_CODE_SHELL=zsh)], [False, False, True])
        self.assertEqual({record["shell"] for record in self.log()}, {"zsh"})

    def test_monitors_run_commands_too(self):
        self.denial("claude", self.hook("claude", BLOCKED, tool_name="Monitor"))
        self.denial("qwen", self.hook("qwen", BLOCKED, tool_name="monitor"))
        self.assert_silent(self.hook("claude", "", tool_name="Monitor", tool_input={"ws": {"url": "ws://localhost"}}))

    def test_other_tools_and_events_get_silence(self):
        self.assert_silent(self.hook("claude", BLOCKED, tool_name="Task"))
        self.assert_silent(self.hook("claude", BLOCKED, hook_event_name="PostToolUse"))
        self.assert_silent(self.hook("claude", BLOCKED, hook_event_name="Stop"))

    def test_copilot_may_send_its_arguments_as_a_string(self):
        self.denial("copilot", self.hook("copilot", "", toolArgs=json.dumps({"command": BLOCKED})))

    def test_cursor_gets_its_own_denial_from_claude_codes_registration(self):
        self.denial("cursor", self.hook("claude", ASKED, cursor_version="2", hook_event_name="preToolUse", tool_name="Shell"))

    def test_cursor_never_gets_an_empty_answer(self):
        for fields in ({"hook_event_name": "stop"}, {"hook_event_name": "preToolUse", "tool_name": "Task"}):
            for registered in ("cursor", "claude"):
                self.assert_silent(self.hook(registered, BLOCKED, cursor_version="2", **fields), "cursor")
        self.assertEqual(self.argvet("hook", "--host", "cursor", stdin="{").stdout, "{}\n")

    def test_vs_code_is_answered_through_either_registration(self):
        for registered in (("--host", "claude"), ("--host", "copilot"), ()):
            self.denial("vscode", self.argvet("hook", *registered, stdin=self.payload("vscode", BLOCKED)))
            self.assert_silent(self.argvet("hook", *registered, stdin=self.payload("vscode", PLAIN)))
        self.assertEqual([(record["host"], record.get("lender")) for record in self.log()],
                         [("vscode", "claude"), ("vscode", "copilot"), ("vscode", None)])

    def test_the_bare_payload_gets_a_status_and_standard_error(self):
        for command, status, text in [(BLOCKED, 2, "git-push-force"), (ASKED, 2, "ask them"), (WARNED, 0, "Mind the")]:
            done = self.argvet("hook", stdin=json.dumps({"tool_input": {"command": command}}))
            self.assertEqual((done.returncode, done.stdout), (status, ""))
            self.assertIn(text, done.stderr)
        self.assert_silent(self.argvet("hook", stdin='{"tool_input": {"command": "ls"}}'))


class BadInput(HookTest):
    def test_a_payload_that_is_not_understood_lets_work_go_on_loudly(self):
        texts = ["", " \n", "{", "ls", "[]", "null", "{}", '{"tool_input": {}}', '{"tool_input": {"command": 7}}',
                 '{"tool_input": {"command": null}}', "[" * 100_000, b"\xff\xfe{\0"]
        for text in texts:
            with self.subTest(text[:40]):
                bare, claude = (self.argvet("hook", *host, stdin=text) for host in ((), ("--host", "claude")))
                self.assertEqual((bare.returncode, bare.stdout, claude.returncode), (0, "", 0))
                self.assertIn("Nothing was checked", bare.stderr)
                self.assertIn("Nothing was checked", json.loads(claude.stdout)["systemMessage"])
        self.assertEqual([record["failures"][0]["kind"] for record in self.log()], ["payload"] * 2 * len(texts))

    def test_a_command_as_a_list_of_words_is_not_taken_for_its_first(self):
        self.assertIn("Nothing was checked", self.hook("claude", ["git", "push", "--force"]).stdout)

    def test_bytes_that_are_not_utf8_hide_nothing_and_break_no_json(self):
        for host in HOSTS:
            for odd in (b"\xff\xc3", rb"\ud83d", rb"\udc00\ud83d\ude00", rb"\u001b[2J\""):
                command = "git push --force origin 'ODD'"
                payload = self.payload(host, command).encode().replace(b"ODD", odd)
                reason = self.denial(host, self.argvet("hook", "--host", host, stdin=payload))
                self.assertIn("git-push-force", reason)
                self.assertNotIn("\x1b", reason)
        self.assertEqual(len(self.log()), 4 * len(HOSTS))

    def test_a_byte_order_mark_and_crlf_change_nothing(self):
        payload = "\ufeff" + json.dumps(json.loads(self.payload("claude", BLOCKED)), indent=1).replace("\n", "\r\n")
        self.denial("claude", self.argvet("hook", stdin=payload + "\r\n\r\n"))

    def test_a_command_that_cannot_be_read_is_denied(self):
        for command, rule in [("echo 'open", "command-unparsable"), ("ls\0", "command-holds-nul"),
                              ("echo {1..20000}", "brace-expansion-cap"), ("a" * (2 << 20), "command-too-long"),
                              ("a" * (9 << 20), "command-too-long")]:
            self.assertIn(rule, self.denial("codex", self.hook("codex", command)))

    def test_a_broken_configuration_warns_and_the_rules_hold(self):
        self.write(".argvet.json", "{")
        self.assertIn(".argvet.json", json.loads(self.hook("claude", PLAIN).stdout)["systemMessage"])
        self.assertIn("git-push-force", self.denial("claude", self.hook("claude", BLOCKED)))
        self.assertEqual([record["failures"][0]["kind"] for record in self.log()], ["configuration"] * 2)

    def test_a_directory_that_is_gone_changes_nothing(self):
        self.denial("claude", self.hook("claude", BLOCKED, cwd=str(self.home / "gone")))
        self.assert_silent(self.hook("claude", PLAIN, cwd=str(self.home / "gone")))


class Pipes(HookTest):
    def start(self, host, **streams):
        hook = subprocess.Popen([ARGVET, "hook", "--host", host], stdin=subprocess.PIPE, env=self.env, bufsize=0, **streams)
        return self.enterContext(hook)

    def answer_with_input_left_open(self, pieces):
        hook = self.start("claude", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        for piece in pieces:
            hook.stdin.write(piece.encode())
        return subprocess.CompletedProcess([], hook.wait(120), hook.stdout.read().decode())

    def test_a_whole_payload_is_answered_while_the_input_stays_open(self):
        payload = self.payload("claude", f'{BLOCKED} # }} \\" }}}} {"x" * 20_000} \\')
        for pieces in ([payload + "\n"], payload):
            self.assertIn("git-push-force", self.denial("claude", self.answer_with_input_left_open(pieces)))

    def test_half_a_payload_is_not_waited_for_without_end(self):
        self.assertIn("Nothing was checked", self.answer_with_input_left_open(['{"tool_input": {']).stdout)

    def test_a_host_that_has_gone_leaves_a_record(self):
        hook = self.start("claude", stdout=subprocess.PIPE)
        hook.stdout.close()
        hook.stdin.write(self.payload("claude", BLOCKED).encode())
        self.assertEqual((hook.wait(120), [record["command"] for record in self.log()]), (0, [BLOCKED]))

    def test_a_fifo_for_a_configuration_is_a_warning(self):
        os.mkfifo(self.project / ".argvet.json")
        self.assertIn("not a regular file", json.loads(self.hook("claude", PLAIN).stdout)["systemMessage"])
        self.assertIn("not a regular file", self.argvet("check", PLAIN).stderr)


class Watchdog(HookTest):
    def interrupted(self, host, script):
        """The hook starts a git that runs `script`."""
        (self.project / ".git").mkdir(exist_ok=True)
        self.write("../bin/git", f"#!/bin/sh\nPATH={os.environ['PATH']!r}\n{script}\n").chmod(0o755)
        self.env["PATH"] = str(self.home / "bin")
        return self.denial(host, self.hook(host, ASKED))

    def test_a_crash_is_each_hosts_denial(self):
        for host in HOSTS:
            for name in ("SEGV", "ABRT"):
                self.assertIn("crashed", self.interrupted(host, f"kill -{name} $PPID"))
        self.assertEqual({record["failures"][0]["kind"] for record in self.log()}, {"crash"})

    def test_the_deadline_is_a_denial(self):
        self.assertIn("ran out of time", self.interrupted("codex", "kill -STOP $PPID; sleep 7; kill -CONT $PPID"))
        self.assertEqual(self.log()[0]["failures"][0]["kind"], "deadline")


if __name__ == "__main__":
    unittest.main()
