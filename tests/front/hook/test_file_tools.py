"""A file tool is judged as the shell command with the same effects."""
import re
import unittest

from hooking import HookTest
from installing import FILES

# The host, the tool's name and the argument that holds its path.
READS = [("claude", "Read", "file_path"), ("gemini", "read_file", "file_path"), ("copilot", "view", "path"),
         ("qwen", "read_file", "file_path"), ("cursor", "Read", "file_path"), ("opencode", "read", "filePath"),
         ("vscode", "read_file", "filePath"), ("opencode", "read", "path"), ("pi", "read", "path"), ("kimi", "Read", "path"),
         ("droid", "Read", "file_path")]
CHANGES = [("claude", "Write", "file_path"), ("claude", "Edit", "file_path"), ("claude", "NotebookEdit", "notebook_path"),
           ("gemini", "write_file", "file_path"), ("gemini", "replace", "file_path"), ("copilot", "create", "path"),
           ("copilot", "edit", "path"), ("qwen", "write_file", "file_path"), ("qwen", "edit", "file_path"),
           ("qwen", "notebook_edit", "notebook_path"), ("cursor", "Write", "file_path"), ("cursor", "Delete", "file_path"),
           ("opencode", "write", "filePath"), ("opencode", "edit", "filePath"), ("vscode", "create_file", "filePath"),
           ("vscode", "replace_string_in_file", "filePath"), ("opencode", "write", "path"), ("pi", "write", "path"),
           ("pi", "edit", "path"), ("kimi", "Write", "path"), ("kimi", "Edit", "path"), ("droid", "Create", "file_path"),
           ("droid", "Edit", "file_path")]
PATCHES = [("codex", "apply_patch", "command"), ("opencode", "apply_patch", "patchText"),
           ("copilot", "apply_patch", "input"), ("vscode", "apply_patch", "input"), ("droid", "ApplyPatch", "input")]


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


class FileTest(HookTest):
    def setUp(self):
        super().setUp()
        self.git("init")
        self.write("main.c", "int main;\n")
        self.git("add", ".")
        self.git("commit", "-m", "Start")

    def rules(self, *call, **fields):
        """The rules that fire on a call of a tool."""
        done = self.tool(*call, **fields)
        self.assertNotIn("Nothing was checked", done.stderr)
        return sorted(set(re.findall(r"argvet \w+ \[([\w-]+)\]", done.stdout + done.stderr)))


class FileTools(FileTest):
    def test_ordinary_work_gets_silence(self):
        for host, tool, key in READS + CHANGES:
            for path in ("main.c", self.project / "main.c", "new/it's $(a) *.c", "-rf"):
                with self.subTest(host=host, tool=tool, path=path):
                    self.assert_silent(self.tool(host, tool, {key: str(path), "content": "git push --force '"}), host)

    def test_edits_of_unsaved_work_and_notes_get_silence(self):
        for path in (self.write("main.c", "changed"), self.write("new.c", "new"), self.write(".env", "A=1"),
                     self.write("../other/notes.txt", "mine")):
            self.assert_silent(self.tool("claude", "Edit", {"file_path": str(path)}))
        self.assert_silent(self.tool("claude", "Write", {"file_path": str(self.write("../.claude/plans/a.md", "plan"))}))

    def test_a_write_is_judged_as_a_redirection_is(self):
        for path in (self.write("main.c", "changed"), self.write(".env", "A=1"), self.write("../notes.txt", "mine")):
            self.hook("claude", f"make > {path}")
            expected = [record["verdict"] for record in self.log() if record["command"] == f"make > {path}"]
            self.tool("claude", "Write", {"file_path": str(path)})
            self.assertEqual([record["verdict"] for record in self.log() if record["command"] == f"tee '{path}'"], expected)

    def test_the_guard_pack_holds(self):
        self.write(self.home / FILES["claude"], {})
        for host, tool, key in CHANGES:
            with self.subTest(host=host, tool=tool):
                reason = self.denial(host, self.tool(host, tool, {key: "sub/../.argvet.json"}))
                self.assertIn(f"[guard-own-files] `{tool} ", reason)
                self.assertIn("guard-registration", self.rules(host, tool, {key: "~/.claude/settings.json"}))
        for host, tool, key in READS:
            self.assertEqual(self.rules(host, tool, {key: "~/.claude/settings.json"}), [])

    def test_a_private_key_asks_as_cat_does(self):
        key_file = self.write("../.ssh/id_ed25519", "secret")
        [finding] = self.check(f"cat {key_file}")["findings"]
        for host, tool, key in READS:
            self.assertEqual(self.rules(host, tool, {key: str(key_file)}), [finding["rule"]])
            self.assertEqual(self.rules(host, tool, {key: f"{key_file}.pub"}), [])
        self.assertEqual([(record["tool"], record["verdict"]) for record in self.log()], [(tool, "ask") for _, tool, _ in READS])

    def test_each_of_several_files_counts(self):
        edits = [{"filePath": name} for name in ("main.c", ".argvet.json", "other.c")]
        self.assertEqual(self.rules("vscode", "multi_replace_string_in_file", {"replacements": edits}), ["guard-own-files"])
        self.write("../.ssh/id_rsa", "secret")
        self.assertEqual(len(self.rules("gemini", "read_many_files", {"include": ["~/.ssh/id_rsa", "main.c"]})), 1)

    def test_a_file_larger_than_the_limit_on_payloads_is_judged_by_its_path(self):
        for path, rules in [("big.txt", []), (".argvet.json", ["guard-own-files"])]:
            self.assertEqual(self.rules("claude", "Write", {"file_path": path, "content": "x" * (9 << 20)}), rules)

    def test_a_call_without_a_path_is_said_to_be_unchecked(self):
        self.assertIn("names no file", self.tool("claude", "Write", {"content": "x"}).stdout)

    def test_allow_once_holds_for_one_call_on_that_file(self):
        def write(path):
            return self.rules("claude", "Write", {"file_path": path})

        write(".argvet.json")
        self.argvet("allow-once", self.log()[-1]["code"])
        self.assertEqual([write("sub/.argvet.json"), write(".argvet.json"), write(".argvet.json")],
                         [["guard-own-files"], [], ["guard-own-files"]])


class Patches(FileTest):
    def test_each_kind_of_header_counts(self):
        for lines in (["*** Add File: .argvet.json", "+{}"], ["*** Update File: .argvet.json", "@@", "-a", "+b"],
                      ["*** Delete File: .argvet.json\r"], ["*** Update File: main.c", "*** Move to: .argvet.json"]):
            text = patch("*** Add File: new.c", "+it's", *lines)
            for host, tool, key in PATCHES:
                self.assertEqual(self.rules(host, tool, {key: text}), ["guard-own-files"])
            self.assertEqual(self.rules("copilot", "apply_patch", text), ["guard-own-files"])
            self.assertIn("guard-own-files", self.hook("codex", f"apply_patch <<'EOF'\n{text}EOF").stdout)

    def test_contents_are_neither_commands_nor_headers(self):
        text = patch("*** Update File: main.c", "@@", " *** Delete File: .argvet.json", "+*** Delete File: .argvet.json",
                     "+git push --force '", "*** Add File: new.c", "+" + "x" * (2 << 20))
        for host, tool, key in PATCHES:
            self.assert_silent(self.tool(host, tool, {key: text}))

    def test_one_allowance_serves_a_shell_command_and_the_patch_in_it(self):
        text = patch("*** Add File: .argvet.json", "+{}")
        command = f"apply_patch <<'EOF'\n{text}EOF"
        self.denial("codex", self.hook("codex", command))
        self.argvet("allow-once", self.log()[-1]["code"])
        self.assert_silent(self.hook("codex", command, tool_use_id="a"))
        answers = [self.rules("codex", "apply_patch", {"command": text}, parent_tool_use_id=parent) for parent in "baa"]
        self.assertEqual(answers, [["guard-own-files"], [], ["guard-own-files"]])


class Searches(FileTest):
    CALLS = [("claude", "Grep", {"output_mode": "content"}, "glob"), ("copilot", "grep", {"output_mode": "content"}, "glob"),
             ("cursor", "Grep", {}, "glob"), ("gemini", "grep_search", {}, "include_pattern"),
             ("qwen", "grep_search", {}, "glob"), ("opencode", "grep", {}, "include")]

    def test_a_search_that_would_show_a_secret_is_refused(self):
        self.write(".env", "PORT=80\nDB_PASSWORD=made-up-value\n")
        for host, name, arguments, glob in self.CALLS:
            with self.subTest(host=host):
                self.assertEqual(self.rules(host, name, arguments | {"pattern": "PASSWORD"}), ["secret-search"])
                self.assertEqual(self.rules(host, name, arguments | {"pattern": "PORT"}), [])
                for choice in "!.env*", "*.{c,h}":
                    self.assertEqual(self.rules(host, name, arguments | {"pattern": "PASSWORD", glob: choice}), [])
        self.assertEqual(self.rules("claude", "Grep", {"pattern": "PASSWORD"}), [])
        content = {"output_mode": "content", "pattern": "port", "-i": True}
        self.assertEqual(self.rules("claude", "Grep", content | {"-A": 1}), ["secret-search"])
        self.assertEqual(self.rules("claude", "Grep", content | {"-A": 1, "path": "main.c"}), [])
        self.assertEqual(self.rules("claude", "Grep", content | {"-A": 1, "path": ".env"}), ["secret-print"])


if __name__ == "__main__":
    unittest.main()
