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

    def test_rare_ways_to_change_a_value(self):
        """Harmless programs like the generator's, which it seldom comes upon."""
        texts = ["set -u; unset y; x=$(k=$y && echo p); aa \"$x\"", "k='1 p'; x=$(k=$((k)) && echo p); aa \"$x\"",
                 "y=; x=$(k=${!y} && echo p); aa \"$x\"", "b=(); x=$(b[-1]=z && echo p); aa \"$x\"",
                 "set -- $OPTARG q; aa p$@; set -- q $OPTARG; bb $@p", "b=(); printf -v 'b[-1]' p || aa q",
                 "x=p; unset 'x[4]' || aa q", "y=p; declare -i x; for x in y=5; do :; done; aa $y",
                 "y=p; k=1; [ -d . ] && k=y=5; " + "".join(f"[ -f . ] && v{n}=1; " for n in range(5)) + "b[k]=z; aa $y",
                 "f() { declare -r x=z; }; x=p f; for x in q; do :; done; aa $x",
                 "x=p; trap x=q DEBUG; case $x in p) ;; *) aa r;; esac", "r=z; declare -n r; for r in q r p; do k=${!r}; x+=z; done; aa $x"]
        counts = Counter()
        self.assertEqual(list(compare.uncovered(texts, counts)), [])
        self.assertEqual(counts["argv"], len(texts) + 1)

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
