"""Applies each fix: the text must be the safe form, and the finding gone."""
import json
import re
import unittest

from harness import ROOT, ProgramTest

FIXED = {
    "cat list | sort > list": "cat list | sort > list.tmp && mv list.tmp list",
    "git push --force origin topic": "git push --force-with-lease origin topic",
    "git push origin topic -f": "git push origin topic --force-with-lease",
    "git push -uf origin topic": "git push --force-with-lease -u origin topic",
    "git push -f --force origin topic": "git push --force-with-lease --force-with-lease origin topic",
    "git push -fofix origin topic": "git push --force-with-lease -ofix origin topic",
    "echo é; sudo bash -c 'git push -f origin topic'": "echo é; sudo bash -c 'git push --force-with-lease origin topic'",
    "git push \\\n  --force \\\n  origin topic": "git push \\\n  --force-with-lease \\\n  origin topic",
    "git commit --no-verify -m x": "git commit -m x",
    "git commit -anm x": "git commit -am x",
    "git commit -m --no-verify --no-verify": "git commit -m --no-verify",
    "git push --no-verif origin topic": "git push origin topic",
    "rm -rf $DIR/": "rm -rf ${DIR:?}/",
    'rm -rf "${DIR}/"*': 'rm -rf "${DIR:?}/"*',
    'rm -rf "$1"/*': 'rm -rf "${1:?}"/*',
    'rm -rf "$A/$B"': 'rm -rf "${A:?}/${B:?}"',
    'rm -rf "$A$B/"*': 'rm -rf "${A:?}${B:?}/"*',
    'rm -rf ~/"$SUB"/*': 'rm -rf ~/"${SUB:?}"/*',
    "bash -c 'rm -rf $DIR/*'": "bash -c 'rm -rf ${DIR:?}/*'",
}

# A rewrite would leave the hazard, or edit text that other commands use.
NOT_FIXED = ["git push -f origin +topic", "f=--force; git push $f origin topic; cp $f a b", "git push {-f,origin} topic",
             "git push -ff origin topic", "rm -rf $(pwd -L x)/$(a)/*"]


def applied(text, fix):
    data = text.encode()
    for edit in reversed(fix["edits"]):
        data = data[:edit["span"]["start"]] + edit["text"].encode() + data[edit["span"]["end"]:]
    return data.decode()


class FixTest(ProgramTest):
    def findings(self, commands):
        records = "".join(json.dumps({"command": command}) + "\n" for command in commands)
        lines = self.argvet("batch", "--format", "jsonl", stdin=records).stdout.splitlines()
        return [json.loads(line)["findings"] for line in lines]

    def fixes(self, commands):
        """The command, the finding and the mended command, for each fix."""
        return [(command, finding, applied(command, finding["fix"]))
                for command, found in zip(commands, self.findings(commands), strict=True)
                for finding in found if "fix" in finding]

    def test_the_rewrites(self):
        self.maxDiff = None
        self.assertEqual({command: mended for command, _, mended in self.fixes([*FIXED, *NOT_FIXED])}, FIXED)

    def test_every_fix_removes_its_finding_and_adds_no_block(self):
        fixtures = [command for path in (ROOT / "src/rules/packs").glob("*/*.json")
                    for rule in json.loads(path.read_text(encoding="utf-8"))["entries"].values()
                    for command in rule.get("fixtures", {}).get("known_bad", [])]
        fixes = self.fixes([*FIXED, *fixtures, "git push --force origin main"])
        self.assertGreater(len(fixes), len(FIXED))
        befores = self.findings(command for command, _, _ in fixes)
        afters = self.findings(mended for _, _, mended in fixes)
        for (command, finding, _), before, after in zip(fixes, befores, afters):
            with self.subTest(command):
                others = {each["rule"] for each in before if each != finding}
                self.assertLessEqual({each["rule"] for each in after if each["verdict"] == "block"}, others)
                if {each["rule"] for each in after if each["verdict"] == "ask"} - others:
                    self.assertNotIn(":?", finding["successor"])
                self.assertNotIn(finding["rule"], {each["rule"] for each in after} - others)

    def test_no_command_that_a_rule_offers_is_stopped(self):
        rules = json.loads(self.argvet("rules", "list", "--json").stdout)
        offered = sorted({text for rule in rules for text in re.findall("`([^`]+)`", rule["successor"])})
        self.assertGreater(len(offered), 30)
        # Some are fragments, such as `>>`.
        stopped = [(text, finding["rule"]) for text, found in zip(offered, self.findings(offered)) for finding in found
                   if finding["verdict"] != "warn" and finding["rule"] != "command-unparsable"]
        self.assertEqual(stopped, [])

    def test_a_forced_push_to_the_trunk_is_offered_no_lease(self):
        [finding] = self.check("git push --force origin main")["findings"]
        self.assertNotIn("fix", finding)
        self.assertNotIn("lease", finding["successor"])

    def test_a_fix_in_a_file_keeps_its_line_endings(self):
        text = "\ufeff- Run:\r\n  ```sh\r\n  fi\r\n  $ git commit -m é --no-verify\r\n  ```\r\n"
        [finding] = json.loads(self.argvet("scan", "--format", "json", self.write("a.md", text)).stdout)["findings"]
        self.assertEqual(applied(text, finding["fix"]), text.replace(" --no-verify", ""))


if __name__ == "__main__":
    unittest.main()
