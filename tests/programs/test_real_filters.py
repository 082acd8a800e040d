"""Generated filters, run by the real grep, sed, awk and cut on a scratch file of made-up settings."""
import random
import shlex
import subprocess
import unittest

from harness import ProgramTest

SECRET = "QZXJ"
TEXT = f"# Settings\nPORT=3014\nURL=http://host/a\n\nDB_PASSWORD={SECRET}\nMODE=a b\nDB=pg://me:{SECRET}@db\nLAST=1\n"
PATTERNS = ["PORT", "^DB", "^DB=", "=.*", "URL|MODE", "URL\\|MODE", "[0-9]$", "^$", "^#", "a b", "^[A-Z_]*", "[^=]*$", ":.*@", "S+",
            "S\\+", "^(P|M)", "T\\{1,2\\}=", "=.{4}", "pass", "\\bDB\\b", "[[:digit:]]"]


def some_filter(pick):
    def address():
        return pick(["", "", "2", "5", "$", "2,4", "6,$", f"/{pick(PATTERNS)}/", f"/{pick(PATTERNS)}/!", f"/PORT/,/{pick(PATTERNS)}/"])

    def sed():
        return address() + pick(["p", "d", "{s/=.*//;p;}", f"s/{pick(PATTERNS)}/{pick(['', 'x', '&'])}/{pick(['', 'g', 'p', '2'])}"])

    def awk():
        condition = pick(["", f"/{pick(PATTERNS)}/", "!/DB/", "NR < 5", "NR == 7", "NF > 1 && $1 != \"DB\"", "$1 ~ /^[PU]/"])
        return condition + pick(["{print}", "{print $1}", "{print $NF}", "{next}", "{$2 = \"x\"; print}", "{sub(/=.*/, \"\")}",
                                 "{print substr($0, 1, 6)}", "{if ($2 == 1) print; else print $1}", "{exit}"])

    return pick([["grep", *pick([[], ["-E"], ["-i"], ["-v"], ["-o"], ["-oE"], ["-F"], ["-A1"], ["-B1"], ["-n"]]), pick(PATTERNS)],
                 ["sed", *pick([[], ["-n"], ["-E"], ["-nE"]]), "-e", sed(), "-e", sed()],
                 ["awk", *pick([[], ["-F="], ["-F", "[=:]"]]), f"{awk()} {awk()}"],
                 ["cut", *pick([["-d=", "-f1"], ["-d=", "-f2-"], ["-d:", "-f1,2"], ["-c1-8"], ["-c", "9-"]])],
                 [pick(["head", "tail"]), pick(["-1", "-n2", "-4"])]])


class RealFilters(ProgramTest):
    def test_what_passes_shows_no_secret(self):
        self.write(".env", TEXT)
        pick = random.Random(14).choice
        showing = harmless = passed = 0
        for _ in range(250):
            stages = [some_filter(pick) for _ in range(pick([1, 1, 2]))]
            text = TEXT
            for argv in stages:
                text = subprocess.run(argv, input=text, capture_output=True, text=True, cwd=self.project).stdout
            command = "cat .env | " + " | ".join(map(shlex.join, stages))
            passes = self.check(command)["verdict"] == "allow"
            if set(SECRET) & set(text):
                showing += 1
                self.assertFalse(passes, command)
            else:
                harmless += 1
                passed += passes
        self.assertGreater(showing, 50)
        self.assertGreater(passed, harmless * 0.85)


if __name__ == "__main__":
    unittest.main()
