"""The plugin answers each of its three hosts, doctor knows it, and it shares a call with install's entry."""
import json
import shutil
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from codex_trust import codex_trust
from harness import ARGVET
from hooking import ASKED, BLOCKED, WARNED
from installing import InstallTest
from plugin import make_marketplace


class Plugin(InstallTest):
    def setUp(self):
        super().setUp()
        self.market = make_marketplace(self.home / "a $market", ARGVET)
        self.root = self.market / "plugin"

    def plugin(self, payload):
        line = json.loads((self.root / "hooks/hooks.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        return subprocess.run(["/bin/sh", "-c", line], input=payload, env=self.env | {"CLAUDE_PLUGIN_ROOT": str(self.root)},
                              capture_output=True, text=True, cwd=self.root)

    def from_copilot(self, command):
        """It speaks to a plugin in Claude Code's terms."""
        return json.dumps({"hook_event_name": "PreToolUse", "session_id": json.loads(self.payload("copilot", ""))["sessionId"],
                           "timestamp": "2026-12-30T01:40:24.581Z", "cwd": str(self.project), "tool_name": "Bash",
                           "tool_input": {"command": command}})

    def enable(self, host, enabled=True):
        self.write(f"../.{host}/settings.json", {"enabledPlugins": {"argvet@argvet": enabled, "other@argvet": True},
            "extraKnownMarketplaces": {"argvet": {"source": {"source": "directory", "path": str(self.market)}}}})

    def test_each_host_gets_its_own_answer(self):
        self.denial("claude", self.plugin(self.payload("claude", BLOCKED)))
        self.assertIn("stop and ask them", self.denial("codex", self.plugin(self.payload("codex", ASKED))))
        self.denial("copilot", self.plugin(self.from_copilot(BLOCKED)))
        self.assertEqual([record["host"] for record in self.log()], ["claude", "codex", "copilot"])

    def test_advice_names_a_program_that_is_there(self):
        self.assertIn(f"{self.root}/bin/argvet' allow-once", self.denial("codex", self.plugin(self.payload("codex", BLOCKED))))

    def test_it_guards_its_own_files(self):
        for file in ("hooks/hooks.json", "bin/argvet", "libexec"):
            self.assertIn("guard-registration", self.plugin(self.payload("codex", f"rm -r '{self.root}/{file}'")).stdout)

    def test_with_installs_entry_a_call_is_judged_once(self):
        for host, payload in [("claude", self.payload("claude", BLOCKED)), ("copilot", self.from_copilot(BLOCKED))]:
            entries = [lambda: self.plugin(payload), lambda: self.hook(host, BLOCKED)]
            for order in (entries, entries, entries[::-1]):
                self.assertEqual([bool(entry().stdout) for entry in order], [True, False])
            with ThreadPoolExecutor() as pool:
                for _ in range(5):
                    self.assertEqual(sorted(pool.map(lambda entry: bool(entry().stdout), entries)), [False, True])
        self.assertEqual(len(self.log()), 16)

    def test_another_call_or_the_same_entry_is_no_repeat(self):
        answers = [self.plugin(self.payload("claude", BLOCKED)), self.plugin(self.payload("claude", BLOCKED)),
                   self.hook("claude", BLOCKED, tool_use_id="another"), self.hook("claude", WARNED)]
        self.assertNotIn("", [answer.stdout for answer in answers])

    def test_doctor_tests_a_plugin_that_is_read_in_place(self):
        for host in ("claude", "copilot"):
            self.enable(host)
        report = json.loads(self.succeed("doctor", "--json"))
        self.assertEqual([([hook["scope"] for hook in host["hooks"]], host["warnings"]) for host in report["hosts"]], [(["plugin"], [])] * 2)
        self.enable("claude", False)
        shutil.rmtree(self.root / "libexec")
        self.assertEqual(self.problems(), ["disabled", "not-registered", "wrong-answer"])

    def test_doctor_finds_the_hosts_copy(self):
        copy = shutil.copytree(self.root, self.home / ".claude/plugins/cache/team/guard/1")
        self.write(self.settings, {"enabledPlugins": {"guard@team": True}})
        self.write("../.claude/plugins/installed_plugins.json", {"plugins": {"guard@team": [{"installPath": str(copy)}]}})
        self.assertEqual(self.problems(), [])

    def test_codex_must_trust_it(self):
        copy = shutil.copytree(self.root, self.home / ".codex/plugins/cache/argvet/argvet/0.0.1")
        enabled = '[plugins."argvet@argvet"]\nenabled = true\n'
        trust = codex_trust(copy / "hooks/hooks.json", "argvet@argvet:hooks/hooks.json")
        for text, problems in [(enabled, ["untrusted"]), (enabled + trust, [])]:
            self.write("../.codex/config.toml", text)
            self.assertEqual(self.problems(), problems)

    def test_what_its_program_installs_outlives_it(self):
        subprocess.run([self.root / "bin/argvet", "install", "gemini"], env=self.env, check=True, capture_output=True)
        shutil.rmtree(self.market)
        self.assertEqual(self.problems(), [])


if __name__ == "__main__":
    unittest.main()
