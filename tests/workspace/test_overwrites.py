"""What writing onto a file would lose, in real folders."""
import unittest

from looking import LookingTest


class Overwrites(LookingTest):
    def setUp(self):
        super().setUp()
        self.write(".env.example", "KEY=\n")
        self.write("template/src/app.py", "template\n")
        self.commit("Templates")
        self.make_untidy()

    def test_many_writes_on_one_line(self):
        for number in range(60):
            self.write(f"docs/{number}.md", "committed\n")
        self.git("add", "docs")
        self.git("commit", "-qm", "Pages")
        self.expect("allow", "; ".join(f"echo x > docs/{number}.md" for number in range(60)))

    def test_protected_paths(self):
        self.write("../.config/argvet/config.json", {"schema_version": 1, "protected_paths": ["docs/api", "~/Documents/*.md"]})
        self.expect("ask", "rm docs/api/index.md", "rm -rf docs", "rm -rf d*", "echo x >> docs/api/index.md", "mv docs old",
                    "touch ~/Documents/new.md", "cp README.md docs/api", "cd docs && sed -i s/a/b/ */*.md",
                    "find . -name index.md -delete", "git rm docs/api/index.md", saying="protected-path")
        self.expect("allow", "cat docs/api/index.md", "rm docs/guide.md", "cp -r docs/api copy", "touch ~/Documents/a.txt")
        self.assertEqual(self.check("rm -rf docs", "--no-workspace")["verdict"], "ask")


if __name__ == "__main__":
    unittest.main()
