"""An entry finds the program on a colleague's machine, and after npm has taken its own copy away."""
import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import ARGVET
from hooking import BLOCKED, PLAIN
from installing import FILES, PROJECT_HOSTS, InstallTest

PROJECT_FILES = FILES | {"copilot": ".github/hooks/argvet.json", "opencode": ".opencode/plugins/argvet.js",
                         "pi": ".pi/extensions/argvet.js"}
INSTALLED_HERE = any(Path(folder, "argvet").exists() for folder in ("/usr/local/bin", "/opt/homebrew/bin"))


class EntryTest(InstallTest):
    def setUp(self):
        super().setUp()
        self.kept = self.home / ".local/share/argvet/bin/argvet"

    def through(self, file, host, command, **env):
        """Runs the line in a host's file, as the host does."""
        line = json.loads(re.search(r'(?:"command": |"bash": |ARGVET = )(".*")', file.read_text())[1])
        return subprocess.run(["/bin/sh", "-c", line], input=self.payload(host, command), env=self.env | env,
                              capture_output=True, text=True, cwd=self.project)


@unittest.skipIf(INSTALLED_HERE, "argvet is installed on this machine")
class Project(EntryTest):
    def entry(self, host, command, **env):
        return self.through(self.project / PROJECT_FILES[host], host, command, **env)

    def test_it_names_no_path_of_this_machine_and_works_here(self):
        self.succeed("install", "--project", *PROJECT_HOSTS)
        for host in PROJECT_HOSTS:
            text = (self.project / PROJECT_FILES[host]).read_text()
            self.assertEqual([path for path in (ARGVET, str(self.home)) if path in text], [])
            self.denial(host, self.entry(host, BLOCKED))
        self.assertEqual((set(self.problems()), self.warnings()), ({"untrusted"}, []))

    def test_it_finds_a_colleagues_program(self):
        self.succeed("install", "--project", "claude")
        for number, place in enumerate(("bin", ".local/bin", ".local/share/argvet/bin", "data/argvet/bin")):
            home = self.home / f"a colleague {number}"
            (home / place).mkdir(parents=True)
            (home / place / "argvet").symlink_to(ARGVET)
            env = {"HOME": str(home), "PATH": str(home / "bin"), "XDG_DATA_HOME": str(home / "data") * (number == 3)}
            self.denial("claude", self.entry("claude", BLOCKED, **env))
            self.assert_silent(self.entry("claude", PLAIN, **env))

    def test_without_argvet_it_has_no_opinion_unless_it_fails_closed(self):
        self.succeed("install", "--project", *PROJECT_HOSTS)
        self.kept.unlink()
        for host in PROJECT_HOSTS:
            self.assert_silent(self.entry(host, BLOCKED), host)
        self.assertEqual(self.problems().count("missing-program"), len(PROJECT_HOSTS))
        for flags in (["--fail-closed"], []):
            self.succeed("install", "--project", *PROJECT_HOSTS, *flags)
            self.kept.unlink()
            for host in PROJECT_HOSTS:
                done = self.entry(host, PLAIN)
                self.assertEqual((done.returncode, done.stderr), (2, "This project needs argvet, which is not installed.\n"))

    def test_only_the_event_before_a_tool_fails_closed(self):
        self.succeed("install", "--project", "claude", "--fail-closed")
        hooks = json.loads((self.project / FILES["claude"]).read_text())["hooks"]
        self.assertEqual([event for event, groups in hooks.items() if "exit 2" in json.dumps(groups)], ["PreToolUse"])

    def test_an_entry_with_a_path_is_upgraded(self):
        self.succeed("install", "--project", "claude")
        file = self.project / FILES["claude"]
        fresh = file.read_text()
        file.write_text((Path(__file__).parent / "release-0.1.0/claude.txt").read_text().replace("/usr/local/bin/argvet", ARGVET))
        self.assertIn("other machines may lack", self.succeed("doctor"))
        self.succeed("install", "--project", "claude")
        self.assertEqual(file.read_text(), fresh)

    def test_one_allowance_passes_both_the_users_entry_and_the_projects(self):
        for scope in ((), ("--project",)):
            self.succeed("install", "claude", *scope)

        def both():
            return [self.through(folder / FILES["claude"], "claude", BLOCKED).stdout == "" for folder in (self.home, self.project)]

        self.assertEqual(both(), [False, False])
        self.succeed("allow-once", self.log()[0]["code"])
        self.assertEqual([both(), both()], [[True, True], [False, False]])
        self.assertEqual(json.loads(self.succeed("log", "--stats", "--json"))["rules"], {"git-push-force": 3})


class NodePackage(EntryTest):
    PROGRAM = "../.npm/_npx/1/node_modules/argvet-linux-x64/bin/argvet"

    def test_the_hook_outlives_the_package(self):
        self.install_a_copy(self.PROGRAM, "claude", "gemini")
        shutil.rmtree(self.home / ".npm")
        self.assertIn(f"{self.kept} hook", self.settings.read_text())
        self.assertIn("guard-own-files", self.denial("claude", self.through(self.settings, "claude", f"rm {self.kept}")))
        self.assertEqual((self.problems(), self.warnings()), ([], []))
        self.succeed("uninstall", "gemini")
        self.assertTrue(self.kept.exists())
        self.succeed("uninstall")
        self.assertEqual(list((self.home / ".local/share").iterdir()), [])

    def test_doctor_tells_of_an_older_copy_and_install_replaces_it(self):
        self.install_a_copy(self.PROGRAM, "claude")
        with self.kept.open("ab") as program:
            program.write(b"older")
        self.assertEqual((self.problems(), self.warnings()), ([], ["outdated"]))
        self.install_a_copy(self.PROGRAM, "claude")
        self.assertEqual((self.problems(), self.warnings(), os.listdir(self.kept.parent)), ([], [], ["argvet"]))

    def test_a_copy_never_goes_through_a_link(self):
        other = self.write("../other/argvet", "mine")
        self.kept.parent.mkdir(parents=True)
        self.kept.symlink_to(other)
        self.install_a_copy(self.PROGRAM, "claude")
        self.assertEqual((other.read_text(), self.problems()), ("mine", []))


if __name__ == "__main__":
    unittest.main()
