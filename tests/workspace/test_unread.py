"""What was not read is said."""
import unittest

from harness import ProgramTest


class Unread(ProgramTest):
    def rules(self, command):
        return [finding["rule"] for finding in self.check(command)["findings"]]

    def test_a_file_past_the_limit(self):
        self.write("../.config/argvet/config.json", {"schema_version": 1, "limits": {"text_bytes": 2000}})
        for command, line in [("python3 job", "x = 1"), ("node job", "x = 1"), ("ruby job", "x = 1"), ("perl job", "1;"),
                              ("bash job", "# note"), ("psql -f job", "select 1;"), ("mysql < job", "select 1;")]:
            for ending in ("\n", "\r\n"):
                with self.subTest(command=command, ending=ending):
                    self.write("job", (line + ending) * 100)
                    self.assertEqual(self.rules(command), [])
                    self.write("job", (line + ending) * 1000)
                    self.assertEqual(self.rules(command), ["script-unread"])

    def test_a_broken_task_file(self):
        for name, text, command in [("package.json", '{"scripts": {"a": "ls",}}', "bun run a"), ("mise.toml", "[tasks", "mise run a"),
                                    ("Taskfile.yml", "a: [\n", "task a"), ("Makefile", "a:\n\tls\0\n", "make a")]:
            with self.subTest(name):
                path = self.write(name, text)
                self.assertEqual(self.rules(command), ["script-unread"])
                self.assertEqual(self.argvet("scan", name).returncode, 1)
                path.unlink()

    def test_scan_names_what_it_could_not_read_in_a_manifest(self):
        for manifest, said in [([1], "command-unparsable"), ({"scripts": "ls"}, "command-unparsable"),
                               ({"scripts": {"a": "if then"}}, "script-unread")]:
            self.write("package.json", manifest)
            self.assertIn(f"[{said}]", self.argvet("scan", ".").stdout)
        self.write("package.json", {"scripts": {"a": "ls"}})
        self.assertEqual(self.argvet("scan", ".").stdout, "")


if __name__ == "__main__":
    unittest.main()
