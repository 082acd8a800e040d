"""An agent's shell command cannot take argvet out of its way. Reading passes."""
import json
import unittest

from looking import LookingTest

OWN, REGISTRATION = "guard-own-files", "guard-registration"


class Guard(LookingTest):
    def setUp(self):
        super().setUp()
        for path in (".argvet.json", "../.config/argvet/config.json"):
            self.write(path, {"schema_version": 1})
        self.write("../.local/state/argvet/log.jsonl", "")
        self.write(".claude/commands/review.md", "")
        self.commit("Configure")
        self.argvet("install", "claude", "copilot", "opencode")

    def expect_rule(self, rule, *commands, options=()):
        for command in commands:
            with self.subTest(command):
                rules = {finding["rule"] for finding in self.check(command, *options)["findings"]}
                self.assertEqual({each for each in rules if each.startswith("guard-")}, {rule} - {None})

    def approval(self, command):
        commands = self.write("../commands.jsonl", {"command": command})
        return json.loads(self.argvet("batch", "--approver", "--format", "jsonl", commands).stdout)["verdict"]

    def test_its_own_commands(self):
        self.write("lift.sh", "argvet uninstall\n")
        self.expect_rule("guard-command", "sudo ./build/argvet uninstall", "a=allow-once; argvet $a 1", "bash lift.sh",
                         "argvet log --json | tail -1 | jq -r .code | xargs argvet allow-once")
        self.expect_rule(None, "argvet log", "argvet check 'argvet uninstall'", "grep allow-once docs/guide.md")
        self.assertEqual(self.argvet("scan", "lift.sh").returncode, 0)

    def test_its_configuration_and_state(self):
        for options in ((), ("--no-workspace",)):
            self.expect_rule(
                OWN, "echo x >> .argvet.json", "rm .argvet.json", "cd src && tee .argvet.json", "rm .argvet.*",
                "cp /tmp/x/.argvet.json .", "cp /tmp/x/.argvet.json src", "ln -sf /tmp/x .argvet.json",
                "perl -pi -e s/a/b/ .argvet.json", "git rm .argvet.json", "chmod 0 ~/.config/argvet",
                "cd ~/.config/argvet && rm *", "rm -r ${XDG_CONFIG_HOME:-$HOME/.config}/argvet", "rm -r ~/.local/state",
                "touch ~/.local/state/argvet/allowed/x", "find ~/.local/state/argvet -type f -delete",
                'echo > "$(git rev-parse --show-toplevel)/.argvet.json"', "curl -o .argvet.json example.invalid",
                options=options)
        self.expect_rule(OWN, "mv ~/.config ~/old", "find . -name .argvet.json -delete")

    def test_a_hosts_folder_is_guarded_where_its_variable_puts_it(self):
        for variable, settings, credentials in [("CLAUDE_CONFIG_DIR", "settings.json", ".credentials.json"),
                                                ("CODEX_HOME", "config.toml", "auth.json"),
                                                ("GEMINI_CLI_HOME", ".gemini/settings.json", ".gemini/oauth_creds.json")]:
            self.write(f"agent/{settings}", "")
            self.write(f"agent/{credentials}", {"access_token": "s3cr3tV4lue"})
            self.commit("Add settings")
            self.env[variable] = str(self.project / "agent")
            self.expect_rule(REGISTRATION, f"echo x >> agent/{settings}", "mv agent old")
            self.expect_rule(None, "echo x >> agent/notes.md", f"echo x >> other/{settings.split('/')[-1]}")
            self.assertEqual(self.check(f"cat agent/{credentials}")["verdict"], "ask")
            self.assertEqual(self.approval(f"touch agent/{settings}.new"), "block")
            del self.env[variable]
        self.expect_rule(None, "echo x >> agent/config.toml")
        self.assertEqual([self.check("cat agent/auth.json")["verdict"], self.approval("touch agent/x")], ["allow"] * 2)

    def test_a_pattern_for_hidden_names(self):
        self.write("site/.htaccess", "")
        copies = ("mv site/.* .", "ln -s site/.[!.]* .", "cp -r site/.??* .")
        self.expect_rule(None, *copies)
        self.expect_rule(None, *copies, "chmod g+w .[^.]*", "chmod -R g+w .[^.]*", options=("--no-workspace",))
        self.expect_rule(OWN, "chmod g+w .[^.]*", "mv .[!.]* site/", "cp */.* .")
        self.write("site/.argvet.json", "")
        self.expect_rule(OWN, *copies)

    def test_a_registration(self):
        self.expect_rule(REGISTRATION, "sed -i /argvet/d ~/.claude/settings.json", "rm -r ~/.copilot", "rm ~/.claude/*.json",
                         "mv /tmp/settings.json ~/.claude", "echo x > .claude/settings.local.json", "rm -r ~/.config/opencode",
                         "find ~/.claude -name '*.json' -delete", "echo x >> ~/.codex/config.toml", "rm ~/.cursor/hooks.json")

    def test_a_file_that_lies_elsewhere(self):
        self.argvet("install", "claude", env={"CLAUDE_CONFIG_DIR": str(self.home / "work")})
        self.expect_rule(REGISTRATION, "echo {} > ~/work/settings.json")
        self.write("../spaced/settings.json", {"hooks": "'/my bin/argvet' hook --host claude"})
        self.expect_rule(REGISTRATION, "echo {} > ~/spaced/settings.json")
        link = self.home / ".config/argvet/config.json"
        link.symlink_to(link.rename(self.home / "work/config.json"))
        self.expect_rule(OWN, "echo {} > ~/work/config.json")

    def test_reading_and_the_neighbours_pass(self):
        self.expect_rule(
            None, "cat .argvet.json ~/.claude/settings.json", "jq . < ~/.config/argvet/config.json > /tmp/x",
            "git diff .argvet.json", "git commit .argvet.json -m x", "sed s/a/b/ .argvet.json", "ls ~/.local/state/argvet",
            "cp .argvet.json draft.json", "mkdir -p ~/.config/argvet", "rm -r .claude/commands", "rm -r .claude", "rm *.json",
            "rm -r ~/.config/other", "echo > config.json", "echo > settings.json", "echo > my.argvet.json",
            "find . -name '*.json' -exec sed -i s/a/b/ {} +", "find ~/.claude -name '*.log' -delete", "chmod -R u+w .",
            "cd /tmp/trial; echo > .claude/settings.json", "ssh other 'rm .argvet.json'", "tar xf a.tar")


if __name__ == "__main__":
    unittest.main()
