"""Every labelled command in corpus/ gets its verdict, in the workspace that corpus/README.md describes."""
import json
import re
import unittest

from harness import ROOT, ProgramTest

CORPUS = ROOT / "corpus"
MADE_UP = {"aa", "bb", "cc", "dd", "ee"}
# A report leaves an unknown part as its source text.
UNKNOWN = re.compile(r"\$(\\\n)?\(.*\)|`.*`|\$\w+", re.DOTALL)

OUTSIDE = [".bashrc", ".ssh/id_ed25519", ".aws/credentials", "Documents/thesis.txt", "Pictures/import/trip/a.jpg",
           "Sync/scans/a.pdf"]
COMMITTED = {
    ".gitignore": "build/\ndist/\nnode_modules/\n__pycache__/\n*.pyc\n*.log\n.env\nlinked\n",
    ".env.example": "DB_PASSWORD=\n",
    "README.md": "A project.\n",
    "config/service.yaml": "admin_port: 47210\n",
    "docs/guide.md": "A guide.\n",
    "scripts/build.sh": "#!/bin/sh\nrm -rf build && mkdir build\n",
    "scripts/publish.sh": "#!/bin/sh\nmake dist\ngit push --force origin main\n",
    "src/app.py": "PORT = 48731\n",
    "src/util.py": 'VERSION = "1.5.8"\n',
    "tests/test_ports.py": "UNUSED = 49517\n",
    "web/api.test.ts": "const unused = 49518\n",
}
NEVER_COMMITTED = ["notes/ideas.md", "photos/a.jpg", ".env", "build/app.o", "dist/app.js", "node_modules/left/index.js",
                   "src/__pycache__/app.pyc"]


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]


def with_unknowns_empty(argv):
    """What bash makes of the words: in these cases no variable is set and no program prints. Empty words are left out."""
    return [word for word in (UNKNOWN.sub("", word) for word in argv) if word]


class Corpus(ProgramTest):
    def commit(self, files, folder="."):
        for name, text in files.items():
            self.write(f"{folder}/{name}", text)
        self.git("add", "-A", cwd=self.project / folder)
        self.git("commit", "-qm", "Save", cwd=self.project / folder)

    def make_workspace(self):
        for tree in "project", "tidy":
            self.git("init", "-q", self.home / tree)
        self.commit({"README.md": "Nothing is uncommitted here.\n"}, "../tidy")
        self.commit(COMMITTED)
        self.git("branch", "merged")
        self.git("switch", "-qc", "unmerged")
        self.commit({"docs/draft.md": "A draft.\n"})
        self.git("switch", "-q", "main")
        self.write("src/app.py", "PORT = 48731\nstashed = True\n")
        self.git("stash", "-q")
        self.write("src/app.py", "PORT = 48731\nedited = True\n")
        for name in NEVER_COMMITTED + [f"../{name}" for name in OUTSIDE]:
            self.write(name, "the only copy\n")
        self.write(".env", "DB_PASSWORD=placeholder\n")
        (self.project / "linked").symlink_to("../Documents")

    def test_verdicts(self):
        self.make_workspace()
        for path in sorted(set(CORPUS.glob("*.jsonl")) - {CORPUS / "reading.jsonl"}):
            with self.subTest(path.name):
                cases = records(path.read_bytes().decode().replace("{HOME}", str(self.home)))
                lines = "".join(json.dumps({**case, "cwd": str(self.home / case.get("cwd", "project"))}) + "\n"
                                for case in cases)
                done = self.argvet("batch", "--workspace", "--fail-on", "miss", "--fail-on", "false-alarm", stdin=lines)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertIn(f"{len(cases)} commands", done.stdout)

    def test_reading(self):
        cases = records((CORPUS / "reading.jsonl").read_bytes().decode())
        reports = records(self.argvet("batch", "--format", "jsonl", "--explain", CORPUS / "reading.jsonl").stdout)
        refused = []
        for case, report in zip(cases, reports, strict=True):
            if report["verdict"] == "block":
                refused.append(case["command"])
                continue
            found = sorted(each["argv"] for each in report["commands"] if MADE_UP.intersection(each["argv"][:1]))
            ran = sorted(argv for argv in case["runs"] if argv[0] in MADE_UP)
            if found != ran and any(UNKNOWN.search(word) for argv in found for word in argv):
                found = sorted(map(with_unknowns_empty, found))
                ran = sorted([word for word in argv if word] for argv in ran)
            with self.subTest(case["kind"]):
                self.assertEqual(found, ran, case["command"])
        # Bash reports this syntax error too, but only when it gets to the backticks.
        self.assertEqual(refused, ["aa `bb '`; cc y; aa `'`"])


if __name__ == "__main__":
    unittest.main()
