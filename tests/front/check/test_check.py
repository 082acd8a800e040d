"""check, explain and rules, as a person or a script meets them."""
import json
import unittest

from harness import ROOT, ProgramTest

MINE = {"schema_version": 1, "entries": {"make-deploy": {
    "tier": "ask", "why": "It ships.", "successor": "Ask.", "pattern": {"command": "make", "subcommand": "deploy"},
    "fixtures": {"known_bad": ["make deploy"], "known_good": ["make test"]}}}}


class Check(ProgramTest):
    def test_exit_status(self):
        for command, status in [("ls", 0), ("rm -rf src", 0), ("git reset --hard", 1), ("rm -rf ~", 1)]:
            self.assertEqual(self.argvet("check", "--no-workspace", command).returncode, status, command)
        self.assertEqual(self.argvet("check", "--no-such-option", "ls").returncode, 2)
        self.assertEqual(self.argvet("check", "--rules", "missing.json", "ls").returncode, 2)

    def test_the_tree_is_in_bytes_of_the_text_as_given(self):
        command = 'é=1; echo "$(ls -l)" <<E | wc\nbody\nE\n'
        tree = json.loads(self.argvet("explain", "--tree", "--json", command).stdout)["tree"]

        def walk(node):
            yield node["type"], command.encode()[node["start"]:node["end"]].decode()
            at = node["start"]
            for child in node["children"]:
                self.assertTrue(at <= child["start"] <= child["end"] <= node["end"], node)
                at = child["end"]
                yield from walk(child)

        self.assertLessEqual({("program", command), ("command", "ls -l"), ("command_substitution", "$(ls -l)"),
                              ("heredoc_redirect", "<<E"), ("heredoc_body", "body\n"), ("|", "|")}, set(walk(tree)))
        self.assertNotIn("tree", json.loads(self.argvet("explain", "--json", command).stdout))

    def test_the_tree_shows_a_syntax_error(self):
        self.assertIn("\n    word 3-5  -l\n", self.argvet("explain", "--tree", "ls -l").stdout)
        self.assertIn("ERROR", self.argvet("explain", "--tree", "ls; ) ls").stdout)

    def test_the_shell_decides_what_is_syntax(self):
        self.assertEqual(self.argvet("check", "ls (a|b).c").returncode, 1)
        self.assertEqual(self.argvet("check", "--shell", "zsh", "ls (a|b).c").returncode, 0)
        self.assertIn("write it as bash", self.argvet("check", "--shell", "zsh", "ls ${(f)a}").stdout)
        self.assertEqual(self.argvet("check", "--shell", "fish", "ls").returncode, 2)

    def test_the_offending_part_is_underlined(self):
        lines = self.argvet("check", "ls && git push -f origin main").stdout.split("\n")
        at = next(number for number, line in enumerate(lines) if "ls && git" in line)
        self.assertEqual(lines[at + 1].index("^"), lines[at].index("git push"))
        self.assertEqual(lines[at + 1].count("^"), len("git push -f origin main"))

    def test_no_colour_or_control_character_in_a_pipe(self):
        shown = self.argvet("explain", "echo '\x1b[2J'; rm -rf ~ $'\\e[2J'").stdout
        self.assertIn("remove-protected", shown)
        self.assertNotIn("\x1b", shown)

    def test_bytes_that_are_not_utf8(self):
        self.assertEqual(self.check(b"git push -f origin \xff\xc3")["verdict"], "block")

    def test_what_an_editor_adds_is_named(self):
        for text, cause in [("git reset --hard\r\n", "CRLF"), ("\ufeffgit reset --hard", "byte-order mark")]:
            self.assertIn(cause, self.argvet("check", text).stdout)
        self.assertEqual(self.check("ls\n\n")["notes"], [])

    def test_explain_lists_every_argv(self):
        report = json.loads(self.argvet("explain", "--json", "sudo mkdir foo/{a,b}").stdout)
        self.assertEqual([(each["argv"], each["via"]) for each in report["commands"]],
                         [(["sudo", "mkdir", "foo/a", "foo/b"], []), (["mkdir", "foo/a", "foo/b"], ["sudo"])])

    def test_a_rule_file_as_windows_saves_it(self):
        self.write("mine.json", "\ufeff" + json.dumps(MINE, indent=1).replace("\n", "\r\n"))
        self.assertEqual(self.check("make deploy", "--rules", "mine.json")["verdict"], "ask")


class Rules(ProgramTest):
    def test_every_fixture_holds(self):
        done = self.argvet("rules", "test")
        self.assertEqual(done.returncode, 0, done.stdout)

    def test_a_moved_limit_fails_no_fixture(self):
        moved = {"schema_version": 1, "limits": {"brace_words": 50000, "inline_code_chars": 500}}
        done = self.argvet("rules", "test", self.write("moved.json", moved))
        self.assertEqual(done.returncode, 0, done.stdout)

    def test_an_exception_fails_only_the_users_own_fixtures(self):
        for rule, status in [("git-clean", 0), *((name, 1) for name in MINE["entries"])]:
            done = self.argvet("rules", "test", self.write("mine.json", MINE | {"exceptions": [{"rule": rule}]}))
            self.assertEqual(done.returncode, status, done.stdout)

    def test_a_wrong_fixture_is_named(self):
        self.assertEqual(self.argvet("rules", "test", self.write("mine.json", MINE)).returncode, 0)
        done = self.argvet("rules", "test", self.write("mine.json", json.dumps(MINE).replace("make test", "make deploy x")))
        self.assertEqual(done.returncode, 1)
        self.assertIn("make deploy x", done.stdout)

    def test_show(self):
        self.assertIn("--force-with-lease", self.argvet("rules", "show", "git-push-force").stdout)
        self.assertEqual(self.argvet("rules", "show", "no-such-rule").returncode, 2)

    def test_the_reference_is_current(self):
        self.assertTrue(self.argvet("rules", "list", "--markdown").stdout == (ROOT / "docs/reference/rules.md").read_text("utf-8"),
                        "Run: build/argvet rules list --markdown > docs/reference/rules.md")


if __name__ == "__main__":
    unittest.main()
