"""A real repository with work in every state, for the tests of what argvet sees in a workspace."""
import subprocess

from harness import ProgramTest


class LookingTest(ProgramTest):
    """`project` starts with nothing uncommitted; `make_untidy` adds work that git has no copy of."""

    def setUp(self):
        super().setUp()
        self.git("init", "-q")
        self.write(".gitignore", "build/\nnode_modules/\n*.pyc\n.env\n/results\ngenerated/\n")
        for name in ("README.md", "src/app.py", "src/util.py", "docs/guide.md", "docs/api/index.md"):
            self.write(name, f"{name}\n")
        self.commit("Start")
        for name in ("build/app.o", "node_modules/left/index.js", "src/app.pyc", "src/generated/api.py"):
            self.write(name, "made by a tool\n")
        self.write("../Documents/thesis.txt", "the only copy\n")

    def commit(self, message, cwd=None):
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-qm", message, cwd=cwd)

    def make_untidy(self):
        self.write("src/app.py", "edited\n")
        for name in ("notes/ideas.md", "notes/old/plan.txt", "results/run1.csv", ".env"):
            self.write(name, "the only copy\n")

    def make_repository(self, path):
        self.write(f"{path}/file.txt", "committed\n")
        self.git("init", "-q", cwd=self.project / path)
        self.commit("Start", cwd=self.project / path)

    def clash_branches(self):
        """Makes a branch `other` that conflicts with main in docs/guide.md, and merges cleanly in src/util.py."""
        self.git("switch", "-qc", "other")
        self.write("docs/guide.md", "theirs\n")
        self.write("src/util.py", "theirs\n")
        self.commit("Theirs")
        self.git("switch", "-q", "main")
        self.write("docs/guide.md", "ours\n")
        self.commit("Ours")

    def start_conflict(self, operation):
        self.assertRaises(subprocess.CalledProcessError, self.git, operation, "other")

    def expect(self, verdict, *commands, saying=None, **options):
        for command in commands:
            with self.subTest(command=command):
                report = self.check(command, **options)
                reasons = " | ".join(f"{finding['rule']}: {finding['why']}" for finding in report["findings"])
                self.assertEqual(report["verdict"], verdict, reasons)
                if saying:
                    self.assertIn(saying, reasons)

    def expect_blind(self, *commands, **options):
        """The look decides nothing: the findings are those without a workspace."""
        for command in commands:
            with self.subTest(command=command):
                blind = self.check(command, "--no-workspace", **options)["findings"]
                self.assertTrue(blind)
                self.assertEqual(self.check(command, **options)["findings"], blind)
