"""Programs that a configuration describes."""
import json
import re
import unittest

from harness import ROOT
from looking import LookingTest

MANUAL = (ROOT / "docs/reference/programs.md").read_text(encoding="utf-8")
EXAMPLE = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.S)[1])


class ConfiguredPrograms(LookingTest):
    def as_user(self, configuration):
        return self.write("../.config/argvet/config.json", configuration)

    def test_the_manuals_example(self):
        self.as_user(EXAMPLE)
        self.expect("allow", "peek README.md; git reset --hard", "shopctl -c a logs; git reset --hard", "purge build",
                    "with-env -e prod ls -R ~")
        self.expect("warn", "shopctl sync; git reset --hard")
        self.expect("ask", "kc delete namespace shop")
        self.expect("block", "with-env -e prod rm -rf ~", "with-env --env=prod git push --force", "purge ~")
        self.make_untidy()
        self.expect("ask", "purge notes")
        self.assertEqual(self.argvet("rules", "test").returncode, 0)

    def test_a_described_tool_has_targets(self):
        rule = {"tier": "ask", "why": "w", "successor": "s", "pattern": {"command": "shopctl", "production": True}}
        self.as_user({"schema_version": 1, "entries": {"mine": rule},
                      "programs": {"shopctl": {"value_flags": "--site", "targets": "--site else $SITE"}}})
        self.expect("ask", "shopctl --site eu-prod sync", "SITE=PRD; export SITE; shopctl sync", saying="named for production")
        self.expect("allow", "shopctl sync prod", "SITE=prod shopctl --site dev sync", "SITE=prod; shopctl sync")

    def test_a_wrong_example_is_reported(self):
        self.as_user({"schema_version": 1, "programs": {"purge": {"removes": "operands", "examples": {"purge a": "reads a"}}}})
        result = self.argvet("rules", "test")
        self.assertEqual(result.returncode, 1)
        self.assertIn("purge reads `purge a` as: removes a", result.stdout)

    def test_a_project_tightens_at_once_and_loosens_once_committed(self):
        self.write(".git/info/exclude", ".argvet.json\n")
        self.write(".argvet.json", EXAMPLE)
        self.expect("block", "purge ~")
        self.expect("warn", "peek README.md; git reset --hard")
        self.assertIn("loosens this", self.check("peek README.md; git reset --hard")["notes"][0])

    def test_a_project_cannot_disguise_a_built_in_program(self):
        for programs in ({"rm": "ls"}, {"rm": {"cases": [{"flags": "-r", "read_only": True}]}}, {"rm": {"help_flags": "-r"}}):
            self.write(".argvet.json", {"schema_version": 1, "programs": programs})
            self.expect("block", "rm -rf ~")

    def test_other_spellings_of_a_program(self):
        self.expect("block", "git-push --force", "/usr/lib/git-core/git-push --force", "$GIT push --force")
        self.expect("ask", "$DOCKER volume rm data", '"$KUBECTL" delete namespace shop')
        self.expect("allow", "$DOCKER volume ls", "scripts/git-push --force")

    def test_the_manual_names_every_trait(self):
        header = (ROOT / "src/programs/format/spec.hpp").read_text(encoding="utf-8")
        traits = re.findall(r'"(\w+)"', re.search(r"kTraitNames\[\] = \{(.*?)\}", header, re.S)[1])
        self.assertEqual([trait for trait in traits if f"`{trait}`" not in MANUAL], [])


if __name__ == "__main__":
    unittest.main()
