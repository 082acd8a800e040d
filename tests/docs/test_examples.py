"""The commands that the docs show get the verdicts and the output that they say. None of them is run."""
import re
import shlex
import unittest

from harness import ROOT
from looking import LookingTest


def page(name: str) -> str:
    return (ROOT / "docs" / name).read_text("utf-8")


class Examples(LookingTest):
    def test_commands_with_their_verdict_in_a_comment(self) -> None:
        self.write(".env", "PORT=3000\nDB_PASSWORD=correct-horse-battery\n")
        for name in ("reference/checks.md", "reference/scripts.md"):
            examples = re.findall(r"(?m)^(.*?) +# (allow|warn|ask|block)$", page(name))
            self.assertTrue(examples, name)
            for command, verdict in examples:
                self.expect(verdict, command)

    def test_the_blocked_commands_and_their_safe_forms(self) -> None:
        rows = re.findall(r"(?m)^\| `(.*rm -rf.*?)` \| .* \| `(.*)` \|$", page("contributing/reading.md"))
        self.assertTrue(rows)
        for blocked, allowed in rows:
            self.expect("block", blocked)
            self.expect("allow", allowed)

    def test_the_output_of_explain(self) -> None:
        (command, shown), = re.findall(r"(?s)```console\n\$ argvet (.*?)\n(.*?)```", page("contributing/reading.md"))
        self.assertEqual(self.argvet(*shlex.split(command)).stdout, shown)


if __name__ == "__main__":
    unittest.main()
