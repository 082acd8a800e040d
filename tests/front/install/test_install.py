"""install, uninstall and doctor, in a scratch home directory."""
import json
import os
import shutil
import subprocess
import time
import unittest

from codex_trust import codex_trust
from harness import ARGVET
from hooking import BLOCKED, HOSTS, PLAIN, WARNED
from installing import FILES, PROJECT_HOSTS, InstallTest

OTHER_HOOK = {"matcher": "Edit", "hooks": [{"type": "command", "command": "lint"}]}
SETTINGS = {"zebra": 1, "hooks": {"Stop": [], "PreToolUse": [OTHER_HOOK]}, "apple": {"name": "é \" } ]"}}
OTHER_EVENTS = ("PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "SubagentStop", "SessionEnd")
NODE = shutil.which("node")


class Install(InstallTest):
    def test_it_finds_hosts_by_folder_and_by_program(self):
        self.assertEqual(self.argvet("install").returncode, 2)
        (self.home / ".gemini").mkdir()
        self.write("../bin/codex", "").chmod(0o755)
        self.assertIn("/hooks", self.succeed("install"))
        self.assertEqual([host for host in HOSTS if (self.home / FILES[host]).exists()], ["codex", "gemini"])

    def test_twice_is_once_and_uninstall_leaves_nothing(self):
        self.put_on_path()
        for hosts, scope in ((HOSTS, ()), (PROJECT_HOSTS, ("--project",))):
            before = self.files()
            self.succeed("install", *hosts, *scope)
            installed = self.files()
            self.assertEqual(len(installed), len(before) + len(hosts))
            self.assertEqual({path.is_relative_to(self.project) for path in installed.keys() - before}, {bool(scope)})
            self.succeed("install", *hosts, *scope)
            self.succeed("uninstall", "--dry-run", *scope)
            self.assertEqual(self.files(), installed)
            self.succeed("uninstall", *scope)
            self.assertEqual(self.files(), before)

    def test_a_dry_run_changes_nothing(self):
        before = list(self.home.rglob("*"))
        self.assertIn(f"{ARGVET} hook --host qwen", self.succeed("install", "--dry-run", *HOSTS))
        self.assertEqual(list(self.home.rglob("*")), before)

    def test_other_settings_keep_their_order_and_their_bytes(self):
        plain = json.dumps(SETTINGS, indent=2, ensure_ascii=False)
        for text in (plain, json.dumps(SETTINGS), json.dumps(SETTINGS, indent="\t") + "\n\n", "\ufeff" + plain,
                     plain.replace("\n", "\r\n"), plain.replace(": 1,", ": 1.0e0,")):
            with self.subTest(text):
                self.write(self.settings, text).chmod(0o640)
                self.succeed("install", "claude")
                settings = json.loads(self.settings.read_bytes())
                for event in OTHER_EVENTS:
                    self.assertEqual(settings["hooks"].pop(event), settings["hooks"]["PreToolUse"][-1:])
                settings["hooks"]["Stop"] = []
                self.assertEqual(settings["hooks"]["PreToolUse"].pop(), {"hooks": [
                    {"type": "command", "command": f"{ARGVET} hook --host claude", "timeout": 10}]})
                self.assertEqual((settings, list(settings)), (SETTINGS, list(SETTINGS)))
                self.assertEqual(self.settings.with_suffix(".json.argvet-backup").read_bytes(), text.encode())
                self.succeed("uninstall")
                self.assertEqual((self.settings.read_bytes(), self.settings.stat().st_mode & 0o777), (text.encode(), 0o640))

    def test_a_file_with_next_to_nothing_comes_back_too(self):
        for text in ("", "\n", "{}", "\ufeff", '{"hooks": {}}', '{\n  "hooks": {\n    "PreToolUse": []\n  }\n}\n'):
            self.write(self.settings, text)
            self.succeed("install", "claude")
            self.assertEqual(self.problems(), [])
            self.succeed("uninstall")
            self.assertEqual(self.settings.read_bytes(), text.encode())

    def test_uninstall_keeps_what_came_later(self):
        self.succeed("install", "claude")
        settings = json.loads(self.settings.read_text())
        settings["hooks"]["PreToolUse"][0]["hooks"].append({"type": "command", "command": "audit"})
        self.write(self.settings, settings | {"model": "mine"})
        self.succeed("uninstall")
        self.assertEqual(json.loads(self.settings.read_text()), {"model": "mine", "hooks": {"PreToolUse": [
            {"hooks": [{"type": "command", "command": "audit"}]}]}})

    def test_a_symbolic_link_is_followed(self):
        target = self.write("../dotfiles/claude.json", SETTINGS)
        self.settings.parent.mkdir()
        self.settings.symlink_to("../dotfiles/claude.json")
        self.succeed("install", "claude")
        self.assertTrue(self.settings.is_symlink())
        self.assertIn("hook --host claude", target.read_text())
        self.succeed("uninstall")
        self.assertEqual((self.settings.is_symlink(), json.loads(target.read_text())), (True, SETTINGS))

    def test_a_file_that_would_lose_something_is_left_with_the_lines_to_paste(self):
        for text, cause in [('{\n// mine\n"a": 1}', "comments"), ('{"a": 1,\n}', "line 2"), ("[]", "no JSON object"),
                            ('{"hooks": []}', "no object"), ("{}".encode("utf-16"), "UTF-8")]:
            before = self.write(self.settings, text).read_bytes()
            done = self.argvet("install", "claude", "cursor")
            self.assertEqual((done.returncode, self.settings.read_bytes()), (1, before))
            self.assertIn(cause, done.stdout)
            self.assertIn(f'"command": "{ARGVET} hook --host claude"', done.stdout)
            self.assertTrue((self.home / FILES["cursor"]).exists())

    def test_a_read_only_file_is_left_with_nothing_beside_it(self):
        self.write(self.settings, SETTINGS)
        self.settings.chmod(0o444)
        as_a_user = [shutil.which("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        done = subprocess.run([*as_a_user, ARGVET, "install", "claude"], env=self.env, capture_output=True, text=True)
        self.assertIn(f"{self.settings}: Permission denied", done.stdout, done.stderr)
        self.assertEqual(done.returncode, 1)
        self.assertEqual(list(self.settings.parent.iterdir()), [self.settings])

    def test_a_plugin_of_someone_elses_is_not_touched(self):
        plugin = self.write(self.home / FILES["opencode"], "// mine\n")
        self.assertEqual(self.argvet("install", "opencode").returncode, 1)
        self.succeed("uninstall")
        self.assertEqual(plugin.read_text(), "// mine\n")

    def test_a_program_that_moved_gets_its_entry_corrected(self):
        self.install_a_copy("../it's old/argvet", "claude", "opencode")
        self.assertEqual(self.problems(), [])
        self.succeed("install")
        self.assertEqual(self.settings.read_text().count("hook --host"), 1 + len(OTHER_EVENTS))
        self.assertNotIn("s old", self.settings.read_text() + (self.home / FILES["opencode"]).read_text())

    def test_a_variable_moves_the_folder(self):
        self.succeed("install", "claude", env={"CLAUDE_CONFIG_DIR": str(self.home / "work")})
        self.assertEqual([path.exists() for path in (self.home / "work/settings.json", self.settings)], [True, False])

    @unittest.skipUnless(NODE, "needs node")
    def test_the_opencode_plugin_throws_a_denial_and_appends_a_warning(self):
        self.succeed("install", "opencode")
        for command, output in [(PLAIN, "^ran$"), (WARNED, "^ran\n\nargvet warn"), (BLOCKED, "^argvet block")]:
            self.assertRegex(self.through_plugin("bash", {"command": command}), output)
        self.assertRegex(self.through_plugin("write", {"filePath": ".argvet.json"}), "^argvet block")
        self.assertEqual(self.through_plugin("task", {"command": BLOCKED}), "ran")

    @unittest.skipUnless(NODE, "needs node")
    def test_the_opencode_plugin_fails_closed_only_if_asked_to(self):
        for flags, output in [((), "^ran\n\nargvet did not check"), (("--fail-closed",), "^argvet did not check")]:
            self.install_a_copy("../old/argvet", "opencode", *flags).unlink()
            self.assertRegex(self.through_plugin("bash", {"command": PLAIN}), output)

    def through_plugin(self, tool, arguments):
        shutil.copy(self.home / FILES["opencode"], self.project / "plugin.mjs")
        driver = self.write("driver.mjs", """
            import { Argvet } from "./plugin.mjs";
            const hooks = await Argvet({ directory: process.cwd() });
            const call = { tool: process.argv[2], sessionID: "s", callID: "1" }, result = { output: "ran" };
            try {
              await hooks["tool.execute.before"](call, { args: JSON.parse(process.argv[3]) });
              await hooks["tool.execute.after"](call, result);
            } catch (error) { result.output = error.message; }
            process.stdout.write(result.output);""")
        return subprocess.check_output([NODE, driver, tool, json.dumps(arguments)], env=self.env, text=True, cwd=self.project)

    def test_fail_closed_is_set_where_it_is_offered_and_then_stays(self):
        before = self.files()
        self.succeed("install", *HOSTS)
        output = self.succeed("install", *HOSTS, "--fail-closed")
        self.assertEqual([line.split()[0] for line in output.splitlines() if "cannot fail closed" in line], ["Codex", "Qwen", "Kimi", "Droid"])
        self.assertEqual(json.loads(self.settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["onFailure"], "block")
        events = json.loads((self.home / FILES["cursor"]).read_text())["hooks"].values()
        self.assertEqual([entry.get("failClosed") for entries in events for entry in entries], [True, True] + [None] * 5)
        installed = self.files()
        self.succeed("install", *HOSTS)
        self.assertEqual((self.files(), self.problems()), (installed, ["untrusted"]))
        self.succeed("uninstall")
        self.assertEqual(self.files(), before)


class Doctor(InstallTest):
    def test_every_host_but_codex_works_at_once(self):
        self.succeed("install", *(host for host in HOSTS if host != "codex"))
        self.assertEqual(self.problems(), [])
        self.assertEqual(self.succeed("doctor").count("it denied the sample"), len(HOSTS) - 1)

    def test_only_a_real_payload_counts_as_an_answer(self):
        self.succeed("install", "claude")
        for _ in range(2):
            self.assertIn("last answered: never", self.succeed("doctor"))
        self.hook("claude", PLAIN)
        self.assertRegex(self.succeed("doctor"), r"last answered: \d{4}-")
        self.assertEqual(self.log(), [])

    def test_a_host_that_runs_without_a_word_to_the_hook(self):
        def session(path, hours):
            os.utime(self.write(self.home / path, "{}"), (time.time() + hours * 3600,) * 2)

        for host, path in [("claude", ".claude/projects/a/b.jsonl"), ("opencode", ".local/share/opencode/opencode.db"),
                           ("pi", ".pi/agent/sessions/a/b.jsonl")]:
            self.succeed("install", host)
            session(path, -1)
            self.assertEqual(self.problems(), [])
            session(path, 1)
            self.assertEqual(self.problems(), ["silent"])
            self.hook(host, PLAIN)
            self.assertEqual((self.problems(), self.warnings()), ([], []))
        session(path, 48)
        self.assertEqual((self.problems(), self.warnings()), ([], ["silent"]))

    def test_its_samples_leave_nothing_in_the_history(self):
        (self.home / "bin").mkdir()
        (self.home / "bin/git").symlink_to(shutil.which("git"))
        self.git("init")
        self.write("notes.txt", "the only copy")
        self.succeed("install", *HOSTS)
        before = self.files()
        self.assertEqual((self.problems(), self.files()), (["untrusted"], before))

    def test_codex_must_trust_this_very_entry(self):
        self.succeed("install", "codex")
        self.assertEqual(self.problems(), ["untrusted"])
        trust = codex_trust(self.home / FILES["codex"])
        for text, problems in [(trust, []), (trust.replace(":stop:", ":other:"), ["untrusted"]),
                               ("\ufeff" + trust.replace("\n", "\r\n"), []),
                               (trust.replace('"', "'").replace("]", " ] # mine"), []), (trust + "[", ["unreadable-settings"]),
                               (trust + "enabled = false\n", ["disabled"]), (trust.replace(":0:0", ":1:0"), ["untrusted"])]:
            self.write("../.codex/config.toml", text)
            self.assertEqual(self.problems(), problems)

    def test_a_codex_that_sends_no_directory_gets_a_warning(self):
        self.succeed("install", "codex")
        for text, warnings in [("codex-cli 0.144.0", ["old-host"]), ("codex-cli 0.153.2-alpha.1", ["old-host"]),
                               ("codex-cli 0.154.0", []), ("codex-cli 1.150.0", []), ("", [])]:
            self.write("../bin/codex", f"#!/bin/sh\necho {text}\n").chmod(0o755)
            self.assertEqual(self.warnings(), warnings)

    def test_a_setting_that_turns_hooks_off(self):
        self.succeed("install", "claude", "gemini")
        self.write(".claude/settings.local.json", {"disableAllHooks": True})
        self.write(".gemini/settings.json", {"hooksConfig": {"enabled": False}})
        self.assertEqual(self.problems(), ["disabled", "disabled"])

    def test_a_missing_program(self):
        self.install_a_copy("../old/argvet", "claude", "opencode").unlink()
        self.assertEqual(self.problems(), ["missing-program"] * 2)

    def test_an_entry_written_by_hand(self):
        self.put_on_path()
        for command, matcher, problem in [("argvet hook", "Bash", "relative-program"), ("lint", "Bash", "not-registered"),
                                          (f"{ARGVET} hook --host gemini", "Bash", "wrong-answer"),
                                          (f"{ARGVET} hook", "Edit", "disabled")]:
            self.write(self.settings, {"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [{"command": command}]}]}})
            self.assertEqual(self.problems(), [problem])

    def test_it_runs_no_other_command_on_a_projects_word(self):
        self.write(".cursor/hooks.json", {"hooks": {"beforeShellExecution": [{"command": ": argvet hook > ran"}]}})
        self.assertEqual((self.problems(), (self.project / "ran").exists()), (["not-tested"], False))

    def test_argvets_own_troubles(self):
        self.assertEqual(self.problems(), ["not-registered"])
        self.succeed("install", "claude")
        for text, problem in [("{", "configuration"), ({"schema_version": 1, "disabled": True}, "disabled")]:
            self.write("../.config/argvet/config.json", text)
            self.assertIn(problem, self.problems())
        self.write("../.config/argvet/config.json", {"schema_version": 1})
        self.write("../.local", "a file")
        self.write(self.settings, "{")
        self.assertEqual(self.problems(), ["unreadable-settings", "not-registered", "state"])


if __name__ == "__main__":
    unittest.main()
