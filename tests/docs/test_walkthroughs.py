"""The README and the guide show what argvet really prints.

A `$` line is run. An `agent$` line is only shown to the hook, and the test makes its effects on its own files.
"""
import json
import re
import shlex
import shutil
import unittest

from harness import ARGVET, ROOT
from saving import SavingTest

FIRST, SECOND = "7c41e0b2-52d9-4e1a-9c3f-0a6b8d2e4f17", "d95a3f68-1b07-4c52-8e94-6f3a0c7b5d21"
SHOP = "def cart(): ...\ndef pay(): ...\n"
NOTES = "Call the bank.\nShip on Friday.\n"
# A real code is a digest of the project's path.
CODE = "3f9a1c07"


class Walkthrough(SavingTest):
    def open(self, name: str) -> None:
        self.page = (ROOT / name).read_text("utf-8")
        self.steps = re.findall(r"(?m)^((?:agent)?\$) (.*)\n((?:(?!(?:agent)?\$ ).*\n)*)", "".join(self.blocks("console")))
        self.code = CODE
        # No agent of this machine's may be found.
        programs = self.home / ".local/bin"
        programs.mkdir(parents=True)
        (programs / "argvet").symlink_to(ARGVET)
        for program in ("git", "wc"):
            (programs / program).symlink_to(shutil.which(program))
        self.env["PATH"] = str(programs)
        self.write("shop.py", SHOP)
        self.write("old.py", "pass\n")
        self.commit()
        self.write(".env", "PORT=3000\n")
        self.write("notes.md", NOTES)

    def blocks(self, language: str) -> list[str]:
        return re.findall(rf"(?s)```{language}\n(.*?)```", self.page)

    def payload(self, *args, conversation=FIRST, **fields) -> bytes:
        return super().payload(*args, conversation=conversation, permission_mode="default", **fields)

    def normalised(self, text: str) -> str:
        text = text.replace(ARGVET, "/home/dev/.local/bin/argvet").replace(str(self.home), "/home/dev")
        return re.sub(r"[\d-]{10} [\d:]{8}", "2026-12-30 14:05:12", text.replace(self.code, CODE))

    def compare(self, printed: str, shown: str, wrapped: bool = False) -> None:
        printed, shown = self.normalised(printed), self.normalised(shown)
        self.assertEqual(*((text.split() if wrapped else text) for text in (printed, shown)))

    def next_step(self, prompt: str, start: str) -> tuple[str, str]:
        mark, command, shown = self.steps.pop(0)
        self.assertEqual((mark, command[:len(start)]), (prompt, start))
        return command, shown

    def you(self, start: str, status: int = 0) -> None:
        command, shown = self.next_step("$", f"argvet {start}")
        self.compare(self.run_command(*shlex.split(command.replace(CODE, self.code))[1:], status=status), shown)

    def agent(self, start: str, verdict: str, lines: int | None = None, **fields) -> str:
        """The next step is a call that the hook answers so. Returns its command."""
        command, shown = self.next_step("agent$", start)
        self.assertEqual(self.hook(command, **fields), verdict)
        reason = json.loads(self.reply)["hookSpecificOutput"]["permissionDecisionReason"]
        if code := re.search(r"allow-once (\w+)", reason):
            self.code = code[1]
        self.compare("\n".join(reason.splitlines()[:lines]), shown, wrapped=True)
        return command

    def lose_and_undo(self) -> None:
        before = self.files()
        command, shown = self.next_step("agent$", "./bin/tidy")
        with self.call(command):
            self.remove(".env", "notes.md")
        self.compare(json.loads(self.said)["systemMessage"], shown, wrapped=True)
        self.you("undo")
        self.assertEqual(self.files(), before)

    def split_the_shop(self) -> None:
        self.prompt("Move payments into their own module")
        self.agent_writes("pay.py", "def pay(): ...\n")
        self.agent_writes("shop.py", self.read("shop.py").replace("def pay(): ...\n", ""))
        with self.call("rm old.py"):
            self.remove("old.py")
        self.event("Stop")

    def test_the_readme(self) -> None:
        self.open("README.md")
        self.prompt("Tidy up")
        self.agent("git push", "deny", lines=1)
        self.lose_and_undo()
        before = self.files()
        self.split_the_shop()
        self.you("rewind")
        self.assertEqual(self.files(), before)
        self.assertEqual(self.steps, [])

    def test_the_guide(self) -> None:
        self.open("docs/guide.md")
        self.set_it_up()
        self.it_stopped_something()
        self.get_a_file_back()
        self.take_back_a_turn()
        self.several_agents()
        self.you("install --skip-prompts")
        self.agent("for", "allow")
        self.a_rule_for_the_team()
        self.assertEqual(self.steps, [])

    def set_it_up(self) -> None:
        self.remove("../.config")
        (self.home / ".claude").mkdir()
        self.you("install")
        self.you("doctor")
        self.configure()

    def it_stopped_something(self) -> None:
        self.replace("shop.py", "cart()", "cart(user)")
        self.prompt("Tidy up")
        self.agent("git reset", "ask")
        command = self.agent("git push", "deny")
        self.you("allow-once")
        self.assertEqual([self.hook(command), self.hook(command)], ["allow", "deny"])
        self.you("allow ")
        with self.call(command):
            self.assertEqual(self.verdict, "allow")

    def get_a_file_back(self) -> None:
        self.lose_and_undo()
        with self.call("sed -i s/Friday/Monday/ notes.md"):
            self.replace("notes.md", "Friday", "Monday")
        self.event("Stop")
        self.you("saves notes.md")
        self.you("saves show")
        self.you("undo notes.md")
        self.assertEqual(self.read("notes.md"), NOTES)

    def take_back_a_turn(self) -> None:
        before = self.files()
        self.split_the_shop()
        after = self.files()
        self.you("saves")
        self.you("rewind")
        self.assertEqual(self.files(), before)
        self.you("redo")
        self.assertEqual(self.files(), after)
        self.assertIn("+def pay", self.run_command("saves", "show", "t2"))
        self.rewind("t2", "shop.py")
        self.assertEqual((self.read("shop.py"), self.exists("pay.py")), (SHOP.replace("cart()", "cart(user)"), [True]))
        self.commit()

    def several_agents(self) -> None:
        self.prompt("Add a search box")
        self.prompt("Add a login page", conversation=SECOND)
        self.agent_writes("search.py", "def search(): ...\n")
        self.agent_writes("login.py", "def login(): ...\n", conversation=SECOND)
        self.agent("git add", "deny", conversation=SECOND)
        self.you("rewind", status=1)
        self.you("rewind --conversation")
        self.assertEqual(self.exists("search.py", "login.py"), [False, True])

    def a_rule_for_the_team(self) -> None:
        self.write(".argvet.json", *self.blocks("json"))
        self.you("check", status=1)
        for line in self.blocks("sh")[-1].splitlines():
            program, *args = shlex.split(line)
            {"argvet": self.run_command, "git": self.git}[program](*args)
        self.remove(".argvet.json")
        self.assertEqual(self.hook("make deploy"), "deny")


if __name__ == "__main__":
    unittest.main()
