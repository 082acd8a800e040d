"""Each message is written for its reader, and an unattended run is never left waiting."""
import json
import unittest

from hooking import ASKED, BLOCKED, HOSTS, PLAIN, HookTest


class Readers(HookTest):
    def test_a_blocks_first_line_has_the_cause_and_the_code(self):
        finding = self.check(BLOCKED)["findings"][0]
        for host in HOSTS:
            first, second = self.denial(host, self.hook(host, BLOCKED)).splitlines()
            typed = {"claude": "`! argvet", "pi": "`!argvet"}.get(host, "`argvet")
            self.assertIn(f"{typed} allow-once {self.log()[-1]['code']}`", first)
            self.assertTrue(first.startswith(f"argvet block [git-push-force]: {finding['why'][:50]}") and len(first) <= 170, first)
            self.assertIn(f"{finding['why']} Instead: {finding['successor']}", second)

    def test_a_dialog_has_nothing_that_is_meant_for_the_agent(self):
        finding = self.check(ASKED)["findings"][0]
        answer = json.loads(self.hook("claude", ASKED).stdout)["hookSpecificOutput"]
        self.assertEqual(answer["permissionDecisionReason"], f"{finding['why']} (argvet ask [{finding['rule']}] `{ASKED}`)")
        self.assertIn(finding["successor"], answer["additionalContext"])

    def test_a_program_that_is_not_on_the_path_is_named_in_full(self):
        self.env["PATH"] = str(self.home / "bin")
        kept = self.write("../.local/share/argvet/bin/argvet", "")
        kept.chmod(0o755)
        self.assertIn(f"`! {kept.resolve()} allow-once", self.hook("claude", BLOCKED).stdout)


class Unattended(HookTest):
    def decision(self, host="claude", **fields):
        answer = json.loads(self.hook(host, ASKED, **fields).stdout)
        return answer.get("hookSpecificOutput", answer)["permissionDecision"]

    def configure(self, value):
        self.write("../.config/argvet/config.json", {"schema_version": 1, "unattended": value})

    def test_the_variable_turns_a_question_into_a_denial(self):
        self.env["ARGVET_UNATTENDED"] = "1"
        for host in HOSTS:
            reason = self.denial(host, self.hook(host, ASKED))
            self.assertEqual(("go on with other work" in reason, "stop and ask" in reason), (True, False))
            self.assertNotIn("other work", self.denial(host, self.hook(host, BLOCKED)))
            self.assert_silent(self.hook(host, PLAIN), host)
        self.assertEqual({(record["verdict"], record.get("unattended"), record.get("ran")) for record in self.log()},
                         {("ask", True, None), ("block", None, None)})
        self.env["ARGVET_UNATTENDED"] = "0"
        self.assertEqual(self.decision(), "ask")

    def test_the_setting_follows_the_hosts_mode(self):
        for value, decisions in [("never", ["ask"] * 3), ("bypassed", ["ask", "deny", "deny"]), ("always", ["deny"] * 3)]:
            self.configure(value)
            self.assertEqual([self.decision(permission_mode="default"), self.decision(permission_mode="bypassPermissions"),
                              self.decision("qwen", permission_mode="yolo")], decisions)

    def test_what_is_saved_and_in_the_tree_only_warns(self):
        self.git("init")
        self.write("main.c", "first")
        self.git("add", ".")
        self.git("commit", "-m", "Start")
        self.write("main.c", "older work")
        self.write("../notes/a.txt", "mine")
        self.assertEqual(self.decision(), "ask")
        self.env["ARGVET_UNATTENDED"] = "1"
        self.assertRegex(json.loads(self.hook("claude", ASKED).stdout)["systemMessage"], r"`argvet undo` brings back\.$")
        self.assertEqual([self.log()[-1][key] for key in ("verdict", "unattended")], ["warn", True])
        self.denial("claude", self.hook("claude", f"{ASKED}; rm -r ../notes"))
        self.write("../.config/argvet/config.json", {"schema_version": 1, "saves": False})
        self.assertEqual(self.decision(), "deny")

    def test_another_value_is_named(self):
        self.configure("sometimes")
        self.assertIn("expected never, bypassed or always", self.hook("claude", PLAIN).stdout)


if __name__ == "__main__":
    unittest.main()
