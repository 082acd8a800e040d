"""The README shows what argvet really prints, and the docs' links lead somewhere."""
import json
import re
import shlex
import unittest

from harness import ROOT
from looking import LookingTest


class Readme(LookingTest):
    def assert_shown(self, block):
        prompt, shown = block.split("\n", 1)
        printed = self.argvet(*shlex.split(prompt.removeprefix("$ argvet "))).stdout
        self.assertEqual(*(re.sub(r"[\d-]{10} [\d:]{8}", "TIME", text) for text in (printed, shown)))

    def test_the_mistake_that_is_stopped_and_the_one_that_is_undone(self):
        stopped, undone = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
        self.write("app/main.c", "")
        self.assert_shown(stopped)

        lost = [self.write(name, "the only copy") for name in (".env", "notes.md")]
        call = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(self.project), "tool_name": "Bash",
                "tool_input": {"command": "./bin/tidy"}}
        self.assertEqual(self.argvet("hook", "--host", "claude", stdin=json.dumps(call)).stdout, "")
        for file in lost:
            file.unlink()
        self.assert_shown(undone)
        self.assertEqual([file.read_text() for file in lost], ["the only copy"] * 2)


class Links(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self):
        for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md")]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings])


if __name__ == "__main__":
    unittest.main()
