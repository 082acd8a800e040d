"""Under a 512 MB cap, awkward input gets a verdict, and the hazard after it is never let through."""
import json
import resource
import subprocess
import sys
import unittest

from harness import ARGVET, ROOT, SANITIZED, ProgramTest

sys.path.insert(0, str(ROOT / "bench"))

import awkward

SIZES = [3, 100, 3000] if SANITIZED else [3, 100, 3000, 100_000]
MOST_TEXT_BYTES = 1 << 20

SYNTAX_ERRORS = {"a pipeline with an error at its end", "unclosed quotes", "unclosed indices", "unclosed arrays",
                 "closing parentheses"}
PAST_THE_BRACE_CAP = {"wide braces": 100, "a long brace list": 100_000}
# The smallest size at which a shape may pass a limit on depth or work. For the others that is 100,000.
TOO_COMPLEX_FROM = {
    **{name: 3000 for name in awkward.SHAPES if name.startswith("nested ") or name in SYNTAX_ERRORS},
    **dict.fromkeys(["an || chain of assignments", "a pipeline", "a deep directory", "local variables", "appends",
                     "a recursive function", "branches that change directory"], 3000),
    **dict.fromkeys(["nested indices", "nested arithmetic that is none", "nested functions", "nested evals",
                     "nested for loops", "nested Perl", "nested Ruby", "a chain of Ruby methods", "unclosed indices",
                     "a variable that doubles itself", "an array that doubles itself",
                     "functions that each call the next twice"], 100),
}


def right_answers(name, size, command):
    if len(command) > MOST_TEXT_BYTES:
        return {"command-too-long"}
    if size >= PAST_THE_BRACE_CAP.get(name, size + 1):
        return {"brace-expansion-cap"}
    read_whole = "command-unparsable" if name in SYNTAX_ERRORS else "git-push-force"
    return {read_whole, "command-too-complex"} if size >= TOO_COMPLEX_FROM.get(name, 100_000) else {read_whole}


def cap_memory():
    if not SANITIZED:  # A sanitizer reserves terabytes of addresses.
        resource.setrlimit(resource.RLIMIT_AS, (512_000_000, 512_000_000))


class Awkward(ProgramTest):
    def setUp(self):
        super().setUp()
        # The count of steps must do the refusing, however slow the build or the machine.
        self.write("../.config/argvet/config.json", {"schema_version": 1, "limits": {"deadline_ms": 100_000}})

    def rules(self, command):
        done = subprocess.run([ARGVET, "check", "--json"], input=command.encode(), capture_output=True, timeout=120,
                              cwd=self.project, env=self.env, preexec_fn=cap_memory)
        self.assertIn(done.returncode, (0, 1), done.stderr[-2000:])
        self.assertNotIn(b"argvet failed", done.stdout)
        self.assertNotIn(b"ran out of memory", done.stdout)
        return {finding["rule"] for finding in json.loads(done.stdout)["findings"]}

    def test_the_hazard_is_found_unless_the_shape_is_invalid_or_past_a_limit(self):
        for name in awkward.SHAPES:
            for size, command in zip(SIZES, awkward.commands(name, SIZES)):
                with self.subTest(name, size=size):
                    rules = self.rules(command)
                    self.assertTrue(rules & right_answers(name, size, command), rules)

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
