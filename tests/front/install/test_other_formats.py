"""The hosts whose registration is no `hooks` object: Kimi Code, Droid, Pi and OpenCode 2."""
import json
import shutil
import subprocess
import tomllib
import unittest

from harness import ARGVET
from hooking import ASKED, BLOCKED, PLAIN, WARNED
from installing import FILES, InstallTest

NODE = shutil.which("node")


class Kimi(InstallTest):
    OWN = '# mine\nmodel = "a"\n\n[[hooks]]\nevent = "Stop"\ncommand = """\nlint"""\n\n[models.a]\nsize = 1\n'

    def setUp(self):
        super().setUp()
        self.config = self.home / FILES["kimi"]

    def test_the_users_text_stays_and_comes_back(self):
        for text in (self.OWN, self.OWN.replace("\n", "\r\n"), self.OWN.rstrip(), "\ufeff" + self.OWN, "", "hooks = []\n[a]\n"):
            with self.subTest(text):
                self.write(self.config, text)
                self.succeed("install", "kimi")
                self.assertIn("already registered", self.succeed("install", "kimi"))
                hooks = tomllib.loads(self.config.read_text("utf-8-sig"))["hooks"]
                self.assertIn({"event": "PreToolUse", "command": f"{ARGVET} hook --host kimi", "timeout": 10}, hooks)
                self.assertEqual((self.problems(), self.warnings()), ([], []))
                self.succeed("uninstall")
                self.assertEqual(self.config.read_bytes(), text.encode())

    def test_what_came_later_is_kept(self):
        self.write(self.config, self.OWN)
        self.install_a_copy("../old/argvet", "kimi")
        self.write(self.config, self.config.read_text() + "\n# later\n[later]\nb = 2\n")
        self.succeed("install", "kimi")
        self.assertNotIn("old/argvet", self.config.read_text())
        self.succeed("uninstall")
        self.assertEqual(self.config.read_text(), self.OWN + "\n# later\n[later]\nb = 2\n")

    def test_a_file_that_cannot_take_the_tables_is_left(self):
        for text, cause in [('hooks = [{event = "Stop", command = "a"}]\n', "other than [[hooks]]"), ("a = \n", "line 1")]:
            self.write(self.config, text)
            done = self.argvet("install", "kimi")
            self.assertEqual((done.returncode, self.config.read_text()), (1, text))
            self.assertIn(cause, done.stdout)

    def test_it_has_no_project_file(self):
        self.assertIn("reads no hooks from a project", self.argvet("install", "--project", "kimi").stderr)


class Droid(InstallTest):
    def test_hooks_in_its_settings_are_not_hidden(self):
        own = {"Stop": [{"hooks": [{"type": "command", "command": "lint"}]}]}
        self.write("../.factory/settings.json", {"hooks": own})
        self.assertIn("would hide the Stop hooks", self.argvet("install", "droid").stdout)
        self.assertFalse((self.home / FILES["droid"]).exists())
        file = self.write(self.home / FILES["droid"], own)
        self.succeed("install", "droid")
        self.assertEqual(len(json.loads(file.read_text())["Stop"]), 2)
        self.succeed("uninstall")
        self.assertEqual(json.loads(file.read_text()), own)


@unittest.skipUnless(NODE, "needs node")
class Scripts(InstallTest):
    def drive(self, host, script, *arguments):
        self.succeed("install", host)
        shutil.copy(self.home / FILES[host], self.project / "plugin.mjs")
        driver = self.write("driver.mjs", 'import plugin from "./plugin.mjs";\nconst handlers = {};\n' + script)
        return subprocess.check_output([NODE, driver, *arguments], env=self.env, text=True, cwd=self.project).strip()

    def test_pi_asks_where_someone_is_there(self):
        script = """
            plugin({ on: (event, handler) => (handlers[event] = handler) });
            const [command, answer] = process.argv.slice(2);
            const context = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s" }, hasUI: answer !== "nobody",
                              ui: { confirm: async () => answer === "yes", notify() {} } };
            const call = { toolName: "bash", toolCallId: "1", input: { command }, content: [] };
            const refusal = await handlers.tool_call(call, context);
            console.log(refusal?.block ? refusal.reason : handlers.tool_result(call, context)?.content[0].text ?? "ran");"""
        for command, answer, output in [(PLAIN, "no", "^ran$"), (WARNED, "no", "^argvet warn"), (BLOCKED, "yes", "^argvet block"),
                                        (ASKED, "no", "^The user said no"), (ASKED, "nobody", "^Nobody"), (ASKED, "yes", "^ran$")]:
            self.assertRegex(self.drive("pi", script, command, answer), output)
        self.assertEqual([record["ran"] for record in self.log()[-3:]], [False, False, True])

    def test_opencode_2_loads_it(self):
        script = """
            const hook = (event, handler) => (handlers[event] = handler);
            await plugin.setup({ location: { directory: process.cwd() }, tool: { hook }, event: { subscribe: () => [] },
                                 session: { hook, get: async ({ sessionID }) => ({ parentID: { child: "top" }[sessionID] }) } });
            const call = { tool: "shell", sessionID: "child", id: "1", input: { command: process.argv[2] }, result: { content: "ran" } };
            await handlers["execute.before"](call).then(() => handlers["execute.after"](call)).then(
              () => console.log(JSON.stringify(call.result.content)), (error) => console.log(error.message));"""
        for command, output in [(PLAIN, '^"ran"$'), (WARNED, '"ran.*argvet warn'), (BLOCKED, "^argvet block")]:
            self.assertRegex(self.drive("opencode", script, command), output)
        self.assertEqual({record["conversation"] for record in self.log()}, {"top"})


if __name__ == "__main__":
    unittest.main()
