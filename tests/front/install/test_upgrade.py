"""install upgrades what an earlier release wrote, and loses nothing that others write."""
import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from codex_trust import codex_trust
from harness import ARGVET
from installing import FILES, InstallTest

HOSTS = ("claude", "codex", "gemini", "copilot", "qwen", "cursor", "opencode")
STRACE = shutil.which("strace")


class Upgrade(InstallTest):
    release = "0.1.0"

    def install_earlier(self, host):
        text = (Path(__file__).parent / f"release-{self.release}/{host}.txt").read_text()
        return self.write(self.home / FILES[host], text.replace("/usr/local/bin/argvet", ARGVET))

    def groups(self, host):
        return json.loads((self.home / FILES[host]).read_text())["hooks"]["PreToolUse"]

    def test_an_earlier_registration_works_and_becomes_a_fresh_one(self):
        self.succeed("install", *HOSTS)
        fresh = self.files()
        for host in HOSTS:
            self.install_earlier(host)
        self.assertEqual((self.problems(), self.warnings()), (["untrusted"], ["outdated"] * len(HOSTS)))
        self.assertIn("Run `argvet install qwen`", self.argvet("doctor").stdout)
        self.assertEqual(self.succeed("install").count("updated in"), len(HOSTS))
        self.assertEqual((self.files(), self.warnings()), (fresh, []))

    def test_an_earlier_registration_is_uninstalled(self):
        before = self.files()
        for host in HOSTS:
            self.install_earlier(host)
        self.succeed("uninstall")
        self.assertEqual(self.files(), before)

    def test_an_entry_that_codex_trusts_stays_as_it_is(self):
        path = self.install_earlier("codex")
        [group] = self.groups("codex")
        self.write("../.codex/config.toml", codex_trust(path))
        self.assertEqual(self.problems(), [])
        for _ in range(2):
            self.succeed("install")
            kept, added = self.groups("codex")
            self.assertEqual((kept, added["hooks"]), (group, group["hooks"]))
        for tool in ("Bash", "apply_patch", "B", "Bas", "Bash2", "apply", "apply_patches", "mcp__files__remove"):
            self.assertNotEqual(tool in kept["matcher"].split("|"), bool(re.search(added["matcher"], tool)), tool)
        self.assertEqual((self.problems(), self.warnings()), (["untrusted"], []))
        self.succeed("uninstall")
        self.assertFalse(path.exists())

    def test_what_the_user_added_is_kept_and_not_widened(self):
        self.install_earlier("claude")
        [group] = self.groups("claude")
        group["matcher"] += "|Mine"
        group["hooks"][0]["timeout"] = 20
        self.write(self.settings, {"hooks": {"PreToolUse": [group]}})
        self.succeed("install")
        self.assertEqual(self.groups("claude"), [{"hooks": group["hooks"]}])

        group["hooks"].append({"type": "command", "command": "audit"})
        self.write(self.settings, {"hooks": {"PreToolUse": [group]}})
        self.succeed("install")
        ours, theirs = group["hooks"]
        self.assertEqual(self.groups("claude"), [group | {"hooks": [theirs]}, {"hooks": [ours]}])

    def test_two_entries_for_parts_of_the_tools_become_one(self):
        self.install_earlier("claude")
        [group] = self.groups("claude")
        self.write(self.settings, {"hooks": {"PreToolUse": [group, group | {"matcher": "Other"}]}})
        self.succeed("install")
        self.assertEqual(self.groups("claude"), [{"hooks": group["hooks"]}])

    def test_opencode_2_cannot_load_an_earlier_plugin(self):
        self.install_earlier("opencode")
        for name, version, problems in [("opencode", "1.19.5", []), ("opencode2", "opencode v2.2.5", ["cannot-load"])]:
            # Version 2 fails unless it can make its folders.
            self.write(f"../bin/{name}", f'#!/bin/sh\n/bin/mkdir -p "${{XDG_STATE_HOME:-$HOME}}/opencode" && echo {version}\n').chmod(0o755)
            self.assertEqual(self.problems(), problems)
        self.succeed("install")
        self.assertEqual(self.problems(), [])

    def test_each_edit_of_the_plugin_is_kept(self):
        plugin, edits = self.install_earlier("opencode"), []
        for command in ("install", "install", "uninstall"):
            edits.append(plugin.read_text() + f"// mine {len(edits)}\n")
            plugin.write_text(edits[-1])
            self.assertIn("is kept as", self.succeed(command, "opencode"))
        self.assertEqual([path.read_text() for path in sorted(plugin.parent.iterdir())], edits)


class SecondRelease(Upgrade):
    release = "0.2.0"


@unittest.skipUnless(STRACE and subprocess.run([STRACE, "true"], capture_output=True).returncode == 0, "needs strace")
class Interrupted(InstallTest):
    """strace sends `install` a signal at the nth use of a system call."""

    def start(self, call, name, nth):
        self.trace = self.write("trace", "")
        argv = [STRACE, "-o", self.trace, f"--inject={call}:signal={name}:when={nth}", ARGVET, "install", "claude"]
        # The leak checker does not work in a traced process.
        env = self.env | {"ASAN_OPTIONS": "detect_leaks=0"}
        return self.enterContext(subprocess.Popen(argv, env=env, stdout=subprocess.DEVNULL, start_new_session=True))

    def names(self):
        return sorted(path.name for path in self.settings.parent.iterdir())

    def test_settings_that_the_host_saves_meanwhile_are_kept(self):
        # Before the backup, after the new text is ready, and after the last comparison.
        for call, nth in [("fsync", 1), ("fsync", 2), ("close", None)]:
            for in_place in (True, False):
                with self.subTest(call=call, nth=nth, in_place=in_place):
                    install = self.start(call, "STOP", nth or self.closes_before_exchange())
                    self.save_while_stopped(install, in_place)
                    settings = json.loads(self.settings.read_text())
                    self.assertEqual((settings["model"], "hooks" in settings), ("new", True))
                    self.succeed("uninstall")
                    self.assertEqual((json.loads(self.settings.read_text()), self.names()), ({"model": "new"}, ["settings.json"]))
                    self.write(self.settings, {"model": "old"})

    def setUp(self):
        super().setUp()
        self.write(self.settings, {"model": "old"})

    def closes_before_exchange(self):
        self.start("mount", "STOP", 1).wait(120)
        self.succeed("uninstall")
        return self.trace.read_text().split("RENAME_EXCHANGE")[0].count("\nclose(")

    def save_while_stopped(self, install, in_place):
        while "stopped by SIGSTOP" not in self.trace.read_text():
            self.assertIsNone(install.poll())
            time.sleep(0.01)
        self.write(self.settings if in_place else "saved", {"model": "new"}).replace(self.settings)
        os.killpg(install.pid, signal.SIGCONT)
        self.assertEqual(install.wait(120), 0)

    def test_a_killed_install_leaves_whole_settings_and_the_next_run_clears_up(self):
        for call, nth in [("fsync", 1), ("linkat", 1), ("fsync", 2), ("linkat", 2), ("renameat2", 1)]:
            with self.subTest(call=call, nth=nth):
                self.assertNotEqual(self.start(call, "KILL", nth).wait(120), 0)
                self.assertEqual(json.loads(self.settings.read_text())["model"], "old")
                self.succeed("uninstall")
                self.assertEqual((json.loads(self.settings.read_text()), self.names()), ({"model": "old"}, ["settings.json"]))


if __name__ == "__main__":
    unittest.main()
