"""scan: which text it reads, where it places findings, and its three formats."""
import json
import os
import random
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import ARGVET, ROOT, ProgramTest

PUSH = "git push --force origin topic"
RULE = "git-push-force"
UNPARSABLE = "command-unparsable"


class ScanTest(ProgramTest):
    def findings(self, *args):
        return json.loads(self.argvet("scan", "--format", "json", *args).stdout)["findings"]

    def places(self, text, name="a.sh"):
        return [(each["rule"], each["span"]["line"]) for each in self.findings(self.write(name, text))]

    def lines(self, text, name="a.sh"):
        """The lines on which the forced push is found."""
        return [line for rule, line in self.places(text, name) if rule == RULE]

    def test_a_loop_over_a_list_that_many_branches_build_is_read(self):
        recipe = ['list="$(FILES)"', 'if test "$(KIND)" = full; then list="$$list $(NAME).txt extra"; fi',
                  'if test -f news; then list="$$list news"; fi',
                  'for n in {0..9}; do if test -f notes.$$n; then list="$$list notes.$$n"; fi; done',
                  'if test -f todo; then list="$$list todo"; fi',
                  "for file in $$list; do if test -f $$file; then " + "cp $$file $(OUT) || exit 1; " * 200 + "fi; done", PUSH]
        self.assertEqual(self.places("pack:\n\t" + "; ".join(recipe), "Makefile"), [(RULE, 2)])

    def test_files_are_chosen_by_extension_or_shebang(self):
        chosen = {"a.sh": PUSH, "b.bash": PUSH, "bin/c": f"#!/bin/sh\n{PUSH}", "bin/d": f"#! /usr/bin/env -S bash -e\r\n{PUSH}",
                  "e.zsh": f"for x (a b) {{ ls }}\n{PUSH}", "f/.envrc": PUSH, "f/AGENTS.md": f"```sh\n{PUSH}\n```"}
        others = {"notes.txt": PUSH, "tool": f"#!/usr/bin/python3\n{PUSH}", "odd.sh": f"#!/usr/bin/perl\n{PUSH}",
                  ".git/hook.sh": PUSH, "node_modules/x.sh": PUSH}
        for name, text in (chosen | others).items():
            self.write(name, text)
        (self.project / "loop").symlink_to(".")
        os.mkfifo(self.project / "pipe.sh")
        self.assertEqual([(each["file"], each["rule"]) for each in self.findings(".")], [(name, RULE) for name in chosen])
        self.assertIn("notes.txt: skipped", self.argvet("scan", "notes.txt").stderr)

    def test_text_output_and_exit_status(self):
        self.write("a.sh", f"ls\n  {PUSH}\n")
        done = self.argvet("scan", "a.sh")
        self.assertRegex(done.stdout, rf"\Aa\.sh:2:3: error: .+ Instead: .+ \[{RULE}\]\n\Z")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(self.argvet("scan", "--fail-on", "never", "a.sh").returncode, 0)
        self.assertEqual(self.argvet("scan", "-", stdin="ls").returncode, 0)
        for name, cause in [("gone.sh", "No such file"), (self.write("wide.sh", "ls".encode("utf-16")), "UTF-16"),
                            (self.write("classic", b"#!/bin/sh\rls\r"), "CR alone")]:
            failed = self.argvet("scan", name, "a.sh")
            self.assertEqual((failed.returncode, failed.stdout), (2, done.stdout))
            self.assertIn(cause, failed.stderr)

    def test_the_documented_problem_matcher_reads_the_output(self):
        tasks = json.loads((ROOT / "docs/reference/scan.md").read_text(encoding="utf-8").split("```json")[1].split("```")[0])
        pattern = tasks["tasks"][0]["problemMatcher"]["pattern"]
        self.write("my dir/a.sh", f"ls\n  {PUSH}\n")
        match = re.match(pattern["regexp"], self.argvet("scan", ".").stdout)
        self.assertEqual([match[pattern[part]] for part in ("file", "line", "column", "severity", "code")],
                         ["my dir/a.sh", "2", "3", "error", RULE])

    def test_the_nearest_configuration_applies(self):
        self.write("lax/.argvet.json", {"schema_version": 1, "entries": {RULE: {"tier": "warn"}}})
        self.write("lax/a.sh", PUSH)
        self.write("strict/a.sh", PUSH)
        self.assertEqual([each["verdict"] for each in self.findings(".")], ["warn", "block"])
        self.assertEqual([self.argvet("scan", *more, "lax").returncode for more in ((), ("--fail-on", "warn"))], [0, 1])

    def test_crlf_and_a_byte_order_mark_change_nothing(self):
        script = f"{PUSH}\nif a; then\n  git push \\\n    --force\nfi\ncat <<END\n{PUSH}\nEND\n{PUSH}\n"
        for name, clean in [("a.sh", script), ("a.md", f"```sh\n{script}```\n")]:
            self.write(name, clean)
            expected = self.argvet("scan", name).stdout
            self.assertEqual(expected.count(RULE), 3)
            for saved in ("\ufeff" + clean, clean.replace("\n", "\r\n")):
                data = self.write(name, saved).read_bytes()
                self.assertEqual(self.argvet("scan", name).stdout, expected)
                for finding in self.findings(name):
                    self.assertRegex(data[finding["span"]["start"]:finding["span"]["end"]], rb"(?s)\Agit push.*\w\Z")

    def test_a_syntax_error_hides_nothing(self):
        for broken in ["fi", "}", "echo )", 'echo "open', "echo 'open", "if true; then", "f() {", "x=$(ls", "ls | | wc",
                       "for x in; do", "case a in", "echo `ls", "echo ${x", "[[ a", "bash -c 'if'", "ls >"]:
            for frame in ("{}", "g() {{\n{}\n}}", "case $1 in\na)\n{}\n;;\nesac"):
                with self.subTest(broken, frame=frame):
                    text = frame.format(f"{PUSH}\n{broken}\n{PUSH}\necho \"a (b)\" 'c'\n{PUSH}") + f"\n{PUSH}\n"
                    places = self.places(text)
                    self.assertEqual([line for rule, line in places if rule == RULE],
                                     [number for number, line in enumerate(text.splitlines(), 1) if line == PUSH])
                    self.assertEqual([rule for rule, _ in places if rule != RULE], [UNPARSABLE])

    def test_recovery_keeps_the_broken_line_and_leaves_data_alone(self):
        self.assertEqual(self.lines(f"if {PUSH}; then\ncat <<END\n{PUSH}\nEND\necho '\n{PUSH}\n'\n"), [1])

    def test_a_limit_hides_nothing(self):
        for awkward, rule in [("echo {1..99999}", "brace-expansion-cap"), ("echo a\0b", "command-holds-nul"),
                              ("a|" * 300 + "a", "command-too-complex")]:
            self.assertEqual(self.places(f"{PUSH}\n{awkward}\n{PUSH}"), [(RULE, 1), (rule, 2), (RULE, 3)])
        self.assertEqual(self.places(f"echo '{'a' * 100_000}'\n" * 12 + PUSH), [(RULE, 13)])

    def test_a_push_after_any_jumble_is_found(self):
        generator = random.Random(4)
        tokens = "if then fi do done case in esac ;; { } ( ) $( ` ${ \" ' && | ; > a b \n \n".split(" ")
        for number in range(150):
            jumble = " ".join(generator.choices(tokens, k=generator.randint(1, 14)))
            self.write(f"{number}.sh", f"{jumble}\nls\n{PUSH}\n")
        self.assertEqual(len({each["file"] for each in self.findings(".") if each["rule"] == RULE}), 150)

    def test_rules_for_live_commands_stay_quiet(self):
        for command in ['rm -rf "$target"', "curl localhost:8080", '"$tool" --run', "python3 -c '" + "print(1);" * 40 + "'"]:
            self.assertEqual(self.places(command), [], command)

    def test_what_follows_the_last_command_of_the_shell_is_no_script(self):
        for last in ['exec perl -x "$0" "$@"', "'''exec' python3 \"$0\"", "exit 0"]:
            self.assertEqual(self.places(f"{PUSH}\n{last}\nsub f($) {{\n\0"), [(RULE, 1)], last)
        for early in ["exec >log", "exec 3<a", "if a; then\nexit\nfi", "exec tool &"]:
            self.assertEqual([rule for rule, _ in self.places(f"{early}\ndone\n{PUSH}")], [UNPARSABLE, RULE], early)

    def test_a_string_that_is_put_together_is_no_syntax_error(self):
        self.assertEqual(self.places(f'eval "$name=()"\n{PUSH}'), [(RULE, 2)])

    def test_a_script_may_look_after_installed_software(self):
        self.assertEqual(self.places("rm -rf /var/cache/tool /usr/lib/tool/old ../out"), [])
        self.assertEqual(self.places("rm -rf ~/Documents/a\nrm -rf /srv/data\nrm -rf /usr"),
                         [("remove-outside-tree", 1), ("remove-outside-tree", 2), ("remove-protected", 3)])

    def test_the_home_directory_is_not_taken_for_the_scripts_own(self):
        path = self.write("a.sh", "rm -rf out/old\nrm -rf ~/Documents\n")
        report = json.loads(self.argvet("scan", "--format", "json", path, cwd=self.home).stdout)
        self.assertEqual([each["span"]["line"] for each in report["findings"]], [2])

    def test_a_fence_without_a_language_needs_a_prompt(self):
        path = self.write("a.md", f"```\n{PUSH}\n```\n```\n$ {PUSH}\n```\n")
        self.assertEqual([each["span"]["line"] for each in self.findings(path)], [5])

    def test_a_no_break_space_in_markdown_is_a_space(self):
        path = self.write("a.md", "```sh\ngit\u00a0push\u00a0--force\n```\n")
        self.assertEqual([each["rule"] for each in self.findings(path)], [RULE])

    def test_a_loop_reports_its_body_once(self):
        self.assertEqual(self.lines("for b in x y z; do git push --force origin $b; done"), [1])

    def test_ignore_comments(self):
        ignore = f"# argvet: ignore {RULE}"
        for text, lines in [(f"{PUSH} {ignore}\n{PUSH}", [2]), (f"{ignore}\n\n# why\n{PUSH}\n{PUSH}", [5]),
                            (f"{ignore}\nls &&\n{PUSH}\n{PUSH}", [4]), (f"git push \\\n -f {ignore}\r\n", []),
                            (f"{PUSH} # argvet: ignore other, {RULE} -- a mirror", []),
                            (f"{PUSH} # argvet: ignore other -- {RULE}", [1]), (f"{PUSH} # argvet: ignore", [1]),
                            (f"cat <<E\n# argvet: ignore-file {RULE}\nE\n{PUSH}", [4]),
                            (f"echo '\n# argvet: ignore-file {RULE}\n'\n{PUSH}", [4]),
                            (f"bash <<E\n{PUSH} {ignore}\nE\n{PUSH}", [4]),
                            (f"echo ' {ignore} '; {PUSH}", [1]), (f"{PUSH}\n# argvet: ignore-file {RULE}\nls\n{PUSH}", [])]:
            self.assertEqual(self.lines(text), lines, text)
        self.assertEqual(self.check(f"{PUSH} {ignore}")["verdict"], "block")
        self.assertEqual(self.argvet("hook", stdin=json.dumps({"tool_input": {"command": f"{PUSH} {ignore}"}})).returncode, 2)

    def test_any_number_of_ignore_comments_is_honoured(self):
        self.assertEqual(self.lines(f"# argvet: ignore {RULE}\nls\n" * 9000 + f"{PUSH} # argvet: ignore {RULE}\n{PUSH}"), [18002])

    def test_markdown(self):
        for text, lines in [
                (f"Never `{PUSH}`.\n\n```python\n{PUSH}\n```\n```\n{PUSH}\n```", []),
                (f"1. Do:\n\n   ~~~Bash title=x\n   cat <<E\n   {PUSH}\n   E\n   {PUSH}\n   ~~~\n{PUSH}", [7]),
                (f"<Tab>\n    ```{{.sh}}\n    cat <<-E\n    \tE\n    ls \\\n\n    {PUSH}\n    ```\n</Tab>", [7]),
                (f"```sh\nls\n```\n2024. ``` is a fence `\n{PUSH}\n\n- ```sh\n  ls\n\n{PUSH}", []),
                (f"> ```sh\n> {PUSH}\n{PUSH}", [2]),
                (f"````text\n```sh\n{PUSH}\n```\n````\n- ```sh\n  {PUSH}", [7]),
                (f"```console\n$ cat notes\n{PUSH}\ndon't\n$ git push \\\n> --force\n```", [5]),
                ("```sh\ngit push <remote> <my branch> --force\n```", [2]),
                (f"```sh\nif ...\n```\n```sh\n{PUSH}\n```", [5]),
                (f"<!-- argvet: ignore {RULE} -->\n\n```sh\n{PUSH}\n```\n```sh\n{PUSH}\n```", [7])]:
            self.assertEqual(self.places(text, "AGENTS.md"), [(RULE, line) for line in lines], text)

    def test_sarif_counts_utf16_and_carries_the_fix(self):
        self.write("my dir/a.sh", f"\ufeffecho 😀; {PUSH}\r\n")
        log = json.loads(self.argvet("scan", "--format", "sarif", ".").stdout)
        [run] = log["runs"]
        [result] = run["results"]
        self.assertEqual((log["version"], run["columnKind"], result["level"]), ("2.1.0", "utf16CodeUnits", "error"))
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], RULE)
        self.assertEqual(result["locations"], [{"physicalLocation": {
            "artifactLocation": {"uri": "my%20dir/a.sh"},
            "region": {"startLine": 1, "startColumn": 10, "endLine": 1, "endColumn": 10 + len(PUSH)}}}])
        [edit] = result["fixes"][0]["artifactChanges"][0]["replacements"]
        self.assertEqual((edit["deletedRegion"]["startColumn"], edit["insertedContent"]["text"]), (19, "--force-with-lease"))

    def test_sarif_doubles_braces_in_messages(self):
        entry = {"tier": "ask", "why": "Not {0}.", "successor": "Use ${x}.", "pattern": {"command": "tool"}}
        self.write(".argvet.json", {"schema_version": 1, "entries": {"own": entry}})
        [run] = json.loads(self.argvet("scan", "--format", "sarif", self.write("a.sh", "tool")).stdout)["runs"]
        self.assertEqual(run["results"][0]["message"]["text"], "Not {{0}}. Instead: Use ${{x}}.")
        self.assertEqual(run["tool"]["driver"]["rules"][0]["help"]["text"], "Use ${{x}}.")

    def test_the_pre_commit_hook_stops_a_commit(self):
        hooks = self.home / "hooks"
        hooks.mkdir()
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        for args in (["init"], ["add", "."], ["commit", "-m", "Add the hook"]):
            self.git(*args, cwd=hooks)
        self.git("init")
        for text, status in [("ls", 0), (PUSH, 1)]:
            self.write("AGENTS.md", f"```sh\n{text}\n```\n")
            self.git("add", ".")
            done = subprocess.run(["pre-commit", "try-repo", hooks], cwd=self.project, capture_output=True, text=True,
                                  env=self.env | {"PATH": f"{Path(ARGVET).parent}:{self.env['PATH']}"})
            self.assertEqual((done.returncode, "AGENTS.md:2:1:" in done.stdout), (status, status == 1), done.stdout)


if __name__ == "__main__":
    unittest.main()
