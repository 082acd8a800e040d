"""Under a 512 MB cap, awkward input gets a verdict, and the hazard after it is never let through."""
import json
import resource
import subprocess
import sys
import unittest

from harness import ARGVET, ROOT, SANITIZED, ProgramTest

sys.path.insert(0, str(ROOT / "bench"))

import awkward

READING = {"command-unparsable", "command-too-long", "command-too-complex", "brace-expansion-cap"}


def cap_memory():
    if not SANITIZED:  # A sanitizer reserves terabytes of addresses.
        resource.setrlimit(resource.RLIMIT_AS, (512_000_000, 512_000_000))


class Awkward(ProgramTest):
    def rules(self, command):
        done = subprocess.run([ARGVET, "check", "--json"], input=command.encode(), capture_output=True, timeout=120,
                              cwd=self.project, env=self.env, preexec_fn=cap_memory)
        self.assertIn(done.returncode, (0, 1), done.stderr[-2000:])
        self.assertNotIn(b"argvet failed", done.stdout)
        self.assertNotIn(b"ran out of memory", done.stdout)
        return {finding["rule"] for finding in json.loads(done.stdout)["findings"]}

    def test_the_hazard_is_found_or_the_command_refused(self):
        for name in awkward.SHAPES:
            for command in awkward.commands(name, [3, 100, 3000] if SANITIZED else [3, 100, 3000, 100_000]):
                with self.subTest(name, bytes=len(command)):
                    self.assertTrue(self.rules(command) & (READING | {"git-push-force"}))

    def test_hundreds_of_ordinary_parts_are_read_whole(self):
        for name in ["lines", "an && chain", "here-documents", "branches that change directory", "case items"]:
            with self.subTest(name):
                self.assertEqual(self.rules(awkward.SHAPES[name](500)), set())

    def test_twenty_megabytes(self):
        self.assertEqual(self.rules("echo a\n" * 3_000_000), {"command-too-long"})

    def test_an_ordinary_large_here_document_is_allowed(self):
        for start, line in [("cat > notes.md <<'EOF'", "Don't run `rm -rf ~` (or $(anything)).\n"),
                            ("cat > notes.md <<EOF", "It's in $HOME/${NAME}, \"as ever\".\n"),
                            ("python3 - <<'EOF'", "rows.append({'name': 'x', 'size': 12})\n")]:
            with self.subTest(start):
                self.assertEqual(self.rules(f"{start}\n{line * (500_000 // len(line))}EOF"), set())


if __name__ == "__main__":
    unittest.main()
