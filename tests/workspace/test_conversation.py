"""The hook's verdicts, with real saves: the conversation's own work against older work."""
import json
import unittest

from looking import LookingTest


class Conversation(LookingTest):
    def answer(self, command):
        payload = {"hook_event_name": "PreToolUse", "session_id": "one", "permission_mode": "default", "tool_name": "Bash",
                   "tool_input": {"command": command}, "cwd": str(self.project)}
        printed = self.argvet("hook", "--host", "claude", stdin=json.dumps(payload)).stdout
        verdict = json.loads(printed)["hookSpecificOutput"].get("permissionDecision", "warn") if printed else "allow"
        return verdict, printed

    def expect_hook(self, verdict, *commands, saying=""):
        for command in commands:
            with self.subTest(command=command):
                got, printed = self.answer(command)
                self.assertEqual(got, verdict, printed)
                self.assertIn(saying, printed)

    def setUp(self):
        super().setUp()
        self.make_untidy()
        self.answer("generate-code")
        self.write("scratch/try.py", "new\n")
        self.write("docs/guide.md", "edited in this conversation\n")

    def test_own_work(self):
        self.make_repository("trial")
        self.expect_hook("allow", "rm scratch/try.py", "git restore docs/guide.md", "echo x > docs/guide.md", "rm -rf scratch", "rm -rf trial")
        self.expect_hook("warn", "rm -rf scratch/*", "git checkout -- docs", "git clean -fd scratch", saying="argvet undo")

    def test_older_work(self):
        (self.project / "notes/old/plan.txt").rename(self.project / "scratch/plan.txt")
        self.expect_hook("warn", "rm notes/ideas.md", "git restore src/app.py", saying="argvet undo")
        self.expect_hook("ask", "git reset --hard", "rm -rf notes", "rm -rf scratch", "rm .env", "rm ~/Documents/thesis.txt",
                         saying="A copy is saved")

    def test_the_whole_tree_stays_blocked(self):
        self.expect_hook("deny", "rm -rf .git", saying="is saved")
        self.expect_hook("deny", "rm -rf ~", saying="cannot be undone")

    def test_what_is_too_big_to_save(self):
        with self.write("scratch/big.bin", "").open("wb") as big:
            big.truncate(1 << 30)
        self.expect_hook("ask", "rm scratch/big.bin", "rm -rf scratch", saying="could not save")

    def test_with_saving_off_it_answers_as_check_does(self):
        self.write("../.config/argvet/config.json", {"schema_version": 1, "saves": False})
        for command in ("rm scratch/try.py", "rm -rf scratch", "git restore docs/guide.md", "rm README.md"):
            self.expect_hook(self.check(command)["verdict"], command)


if __name__ == "__main__":
    unittest.main()
