"""argvet finds the argv that real zsh runs, for the forms in which zsh differs from bash."""
import glob
import itertools
import shutil
import unittest

import compare

ZSH = shutil.which("zsh")
RECORDER = r"""aa() { printf '%s\37' $'\36'aa "$@" >&9 }; exec 9>&1 >/dev/null""" + "\n"

ARRAYS = ["a=(p 'q r' s)", "a=()", "a=(p '' s)", "a=(p); a+=(q); a+=r", "a=(p q); a[2]=z", "a=(p q); a='y z'"]
ARRAY_USES = ["$a", '"$a"', "${a}", "x${a}y", '"${a[@]}"', "$a[@]", '"${a[*]}"', "${#a}", "${#a[@]}", "${a:-z}"]
PATHS = ["d/e/f.tar.gz", "f", "/f", "/", "d/e/", "d//f", ".rc", "d.x/f", "'p q/r s.txt'", "''", "D/F.Txt"]
MODIFIERS = ["$f:h", "${f:t}", '"$f:r"', '"${f:e}"', "$f:h:h", "$f:t:r", "$f:l", "$f:u", "$f:h/x"]
EXACT = [
    *(f"{array}; aa {use}" for array, use in itertools.product(ARRAYS, ARRAY_USES)),
    *(f"f={path}; aa {use}" for path, use in itertools.product(PATHS, MODIFIERS)),
    "a=(p q r); aa $a[1] ${a[2]} $a[-1] $a[4]",
    "a=(d/p e/q); aa $a:h ${a:t}",
    "x='p q'; aa $x ${x} ${x:-z} y$x",
    "x=; aa $x \"$x\" ${x:-p q}",
    "x='*'; aa $x",
    "x='p q'; for i in $x; do aa $i; done",
    "set -- 'p q' r; aa $1 $@ $* \"$*\"",
    "setopt shwordsplit; x='p q'; aa $x",
    "aa $(echo p q)",
    "aa $PWD:h $PWD:t",
    "x=p; echo q | read x; aa $x",
    "repeat 2 aa p",
    "repeat 2; do aa p; done",
    "aa p >! log; aa q >>! log",
    "aa \"$(print p q)\" \"$(print -l p q)\" \"$(print -r 'p\\tq')\" \"$(print 'p\\tq')\" \"$(print -n -- -p)\"",
    "aa \"$(echo 'p\\tq')\" \"$(echo -E 'p\\tq')\"",
    "print -l p 'q r' | while read -r line; do aa $line; done",
    "f() { local x='p q'; aa $x $1; }; f 'r s'",
    "aa of=~/x",
]
FILES = ["a.py", "b.py", "c.txt", ".hidden", "src/a.py", "src/deep/er/b.py", "src/fixtures/x", "fixtures/y", ".git/fixtures/z"]
PATTERNS = ["**/fixtures", "**/*.py", "src/**/*", "(a|b).py", "src/(a|z).py(N)", "*.(py|txt)", "*.py(N)", "*(/)", "*(D)",
            "((a|b).py|c.txt)", "**/(a|b).py"]


@unittest.skipUnless(ZSH, "zsh is not installed")
class AgainstZsh(unittest.TestCase):
    def setUp(self):
        self.scratch = self.enterContext(compare.Scratch())

    def run_in_zsh(self, text):
        records = self.scratch.start([ZSH, "-f", "-c", RECORDER + text]).stdout.decode()
        return {tuple(record.split("\37")[:-1]) for record in records.split("\36")[1:]}

    def read(self, texts):
        return [compare.made_up_commands(report) for report in self.scratch.reports(texts, "--explain", "--shell", "zsh")]

    def test_words(self):
        for text, found in zip(EXACT, self.read(EXACT)):
            with self.subTest(text):
                ran = self.run_in_zsh(text)
                self.assertTrue(ran)
                self.assertEqual(found, ran)

    def test_patterns_stand_for_the_same_files(self):
        for name in FILES:
            (self.scratch.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.scratch.path / name).touch()
        texts = ["aa " + pattern for pattern in PATTERNS]
        for text, (found,) in zip(texts, self.read(texts)):
            with self.subTest(text):
                ran, = self.run_in_zsh(text)
                matches = [path for pattern in found[1:] for path in glob.glob(pattern, root_dir=self.scratch.path, recursive=True)]
                self.assertEqual({path.rstrip("/") for path in matches}, set(ran[1:]))


if __name__ == "__main__":
    unittest.main()
