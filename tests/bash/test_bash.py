"""argvet finds the argv that real bash runs, and reads what bash accepts."""
import subprocess
import unittest
from collections import Counter

import compare
from harness import SANITIZED

VERSION = subprocess.run([compare.BASH, "-c", "echo ${BASH_VERSINFO[@]::2}"], capture_output=True, text=True).stdout


@unittest.skipUnless(VERSION.split() == ["5", "2"], "argvet reads as bash 5.2 does")
class AgainstBash(unittest.TestCase):
    def compare(self, kind, count, tolerated=0.0):
        count //= 4 if SANITIZED else 1
        counts = Counter()
        found = list(compare.compare(kind, range(count), counts))
        self.assertLessEqual(len(found), count * tolerated, "\n" + "\n".join(sorted(found, key=len)[:10]))
        return {name: number / count for name, number in counts.items()}

    def test_programs(self):
        shares = self.compare("programs", 5000)
        self.assertGreater(shares["programs"], 0.999)
        self.assertGreater(shares["argv"], 3)

    def test_brace_words(self):
        self.assertEqual(self.compare("braces", 5000)["programs"], 1)

    def test_stateful_programs(self):
        shares = self.compare("stateful", 2000)
        self.assertGreater(shares["argv"], 3)
        self.assertGreater(shares["argv listed exactly"] / shares["argv"], 0.7)

    def test_only_an_unknown_part_covers_other_words(self):
        self.assertTrue(compare.covers(("aa", "p", "$x", "r"), ("aa", "p", "r")))
        self.assertFalse(compare.covers(("aa", "p", "$x", "r"), ("aa", "q", "x", "r")))
        self.assertFalse(compare.covers(("aa", "p"), ("aa", "q")))

    def test_mutated_programs(self):
        """`bash -n` misses an error in what it parses only when it gets there, such as a here-document's `$(`."""
        shares = self.compare("mutations", 1500, tolerated=0.01)
        self.assertGreater(shares["bash accepts, argvet accepts"], 0.4)
        self.assertGreater(shares["bash refuses, argvet refuses"], 0.15)

    def test_a_difference_is_seen(self):
        """argvet lists the second command, which may run, and here does not."""
        found, = compare.differences(["aa x || bb 'p q'", "cc"], Counter())
        self.assertIn("only argvet: [('bb', 'p q')]", found)


if __name__ == "__main__":
    unittest.main()
