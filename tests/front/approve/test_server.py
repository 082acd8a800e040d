"""The MCP server: its protocol, the calls that it refuses unread, and its configuration."""
import json
import os
import subprocess
import unittest

from approver import ApproverTest, answer_in, call, request, rules_in
from harness import ARGVET


class Protocol(ApproverTest):
    def test_the_opening_that_claude_code_sends(self):
        probe, hello, tools, pong = self.serve(
            request("probe-1", "server/discover") + request(0, "initialize", protocolVersion="2025-06-18")
            + '{"jsonrpc": "2.0", "method": "notifications/initialized"}\n'
            + request(1, "tools/list") + request(2, "ping"))
        self.assertEqual((probe["id"], probe["error"]["code"]), ("probe-1", -32601))
        self.assertEqual(hello["result"]["protocolVersion"], "2025-06-18")
        self.assertEqual(hello["result"]["capabilities"], {"tools": {}})
        self.assertEqual([tool["name"] for tool in tools["result"]["tools"]], ["approve"])
        self.assertEqual(pong, {"jsonrpc": "2.0", "id": 2, "result": {}})

    def test_only_the_command_and_its_description_are_handed_back(self):
        [reply] = self.serve(call(1, {"command": "ls", "description": "List", "timeout": 5, "run_in_background": True}))
        self.assertEqual(list(reply["result"]), ["content"])
        self.assertEqual(answer_in(reply), {"behavior": "allow", "updatedInput": {
            "command": f"cd -- '{self.project}' && /bin/bash --noprofile --norc -p -c 'ls'", "description": "List"}})

    def test_a_malformed_message_gets_an_error_and_the_server_lives_on(self):
        for message, code in [
                (b"{", -32700), (b'"\xff"', -32700), (request(1, "ping").strip().encode() + b"\0x", -32700),
                (b"[]", -32600), (b"7", -32600), (b"{}", -32600), (b'{"id": 1, "method": "ping"}', -32600),
                (b'{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600),
                (b'{"jsonrpc": "2.0", "id": 1, "method": 5}', -32600),
                (b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": 5}', -32602),
                (request(1, "tools/call", name="other").encode(), -32602),
                (request(1, "tools/call", name="approve", arguments=[]).encode(), -32602),
                (b"[" * 100_000 + b"]" * 100_000, -32600), (b" " * (17 << 20), -32600)]:
            with self.subTest(message[:60]):
                error, after = self.serve(message + b"\n" + call(2, {"command": "ls"}).encode())
                self.assertEqual(error["error"]["code"], code)
                self.assertEqual(answer_in(after)["behavior"], "allow")

    def test_a_mark_carriage_returns_blank_lines_and_no_last_newline(self):
        replies = self.serve("\ufeff" + request(1, "ping").replace("\n", "\r\n\r\n") + request(2, "ping").strip())
        self.assertEqual([(reply["id"], reply["result"]) for reply in replies], [(1, {}), (2, {})])

    def test_calls_that_are_refused_unread(self):
        for message, rule in [
                (call(1, {"file_path": "a", "command": "ls"}, tool="Write"), "tool-not-shell"),
                (call(1, {"command": "ls"}, tool="PowerShell"), "tool-not-shell"),
                (call(1, {}), "command-missing"), (call(1, None), "command-missing"),
                (call(1, {"command": ["ls"]}), "command-missing"), (call(1, {"command": " \n"}), "command-missing"),
                (call(1, {"command": "ls", "dangerouslyDisableSandbox": True}), "sandbox-exit-requested"),
                (call(1, {"command": "ls", "dangerouslyDisableSandbox": "true"}), "sandbox-exit-requested"),
                (call(1, {"command": "ls", "dangerouslyDisableSandbox": False}), None),
                (call(1, {"command": "echo $((n)) \0"}), "command-holds-nul")]:
            with self.subTest(message):
                self.assertEqual(rules_in(answer_in(self.serve(message)[0])), [rule] if rule else [])

    def test_a_command_that_bash_would_take_for_an_option(self):
        self.assert_refused("tree-group-broken", "-x", "+o history")

    def test_the_directory(self):
        done = self.argvet("approve", "--dir", "missing")
        self.assertEqual(done.returncode, 2)
        self.assertIn("not a directory", done.stderr)
        self.assertIn(f"cd -- '{self.project}' ", self.answers(["ls"], directory=".")[0]["updatedInput"]["command"])
        odd = self.project / os.fsdecode(b"\xff")
        try:
            odd.mkdir()
        except OSError:
            self.skipTest("this file system takes only UTF-8")
        self.assertEqual(rules_in(self.answers(["ls"], directory=odd)[0]), ["tree-group-broken"])


class Configuration(ApproverTest):
    def configure(self, **settings):
        self.write(".argvet.json", {"schema_version": 1, **settings})

    def test_each_call_is_answered_at_once_under_the_configuration_of_that_moment(self):
        with subprocess.Popen([ARGVET, "approve", "--dir", self.project], env=self.env, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            def ask():
                server.stdin.write(call(1, {"command": "ls"}))
                server.stdin.flush()
                return answer_in(json.loads(server.stdout.readline()))

            self.assertEqual(ask()["behavior"], "allow")
            self.write(".argvet.json", "{")
            refusal = ask()
            self.assertEqual(rules_in(refusal), ["configuration-unloadable"])
            self.assertIn(".argvet.json", refusal["message"])

    def test_disabled_approves_nothing(self):
        self.write("../.config/argvet/config.json", {"schema_version": 1, "disabled": True})
        self.assert_refused("approver-disabled", "ls")

    def test_no_configuration_takes_a_rule_away(self):
        for settings in [
                {"packs": {"approver": False, "git": False}},
                {"entries": {"program-unfixed": {"tier": "off"}, "git-push-force": {"tier": "off"}}},
                {"entries": {"program-unfixed": {"tier": "warn"}, "git-push-force": {"pattern": {"command": "no"}}}}]:
            self.write("../.config/argvet/config.json", {"schema_version": 1, **settings})
            self.assert_refused("program-unfixed", "$TOOL build")
            self.assert_refused("git-push-force", "git push -f origin main")
            self.assert_approved("ls")

    def test_even_an_added_warning_refuses(self):
        self.configure(entries={"make-deploy": {"tier": "warn", "why": "It deploys.", "successor": "Run make test.",
                                                "pattern": {"command": "make", "subcommand": "deploy"}}})
        self.assert_refused("make-deploy", "make deploy")
        self.assert_approved("make test")

    def test_the_habits_can_be_turned_off(self):
        self.git("init", "-q")
        self.assert_refused("port-unsourced", "curl localhost:29517")
        self.write("../.config/argvet/config.json", {"schema_version": 1, "packs": {"habits": False}})
        self.assert_approved("curl localhost:29517")


if __name__ == "__main__":
    unittest.main()
