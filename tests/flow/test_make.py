"""Generated Makefiles are read as GNU make reads them. Their recipes name made-up programs, and `make -n` runs none."""
import json
import random
import shutil
import subprocess
import unittest

from harness import ProgramTest

NAMES = ["A", "B", "C"]


def makefile(generator):
    def value(names):
        forms = ["$({})", "${{{}}}", "$({}:.c=.o)", "$({}:%.c=o/%.d)", "$(strip $({}))", "$(call F,$({}))"]
        words = ["x.c", "y"] + [generator.choice(forms).format(name) for name in names]
        return generator.choice([" ", " \\\n  "]).join(generator.choices(words, k=generator.randint(0, 2)))

    def assignment(prefixes):
        at = generator.randrange(len(NAMES))
        operator = generator.choice(["=", ":=", "?=", "+=", "::="])
        return f"{generator.choice(prefixes)}{NAMES[at]} {operator} {value(NAMES[:at])}{generator.choice(['', ' # note'])}"

    def conditional(body):
        test = generator.choice(["ifdef {}", "ifndef {}", "ifeq ($({}),y)", 'ifneq "$({})" ""']).format(generator.choice(NAMES))
        return f"{test}\n{body()}\nelse\n{body()}\nendif"

    def statement():
        return conditional(statement) if generator.random() < 0.25 else assignment(["", "", "export ", "override "])

    def recipe():
        return f"\t{generator.choice(['', '@', '-@ '])}made-up $@ {generator.choice(['$<', '$^', ''])} {value(NAMES)}"

    lines = [f"{name} =" for name in NAMES] + ["F = f$(strip $(1))"] + [statement() for _ in range(5)]
    for number in range(3):
        needs = generator.sample([f"t{later}" for later in range(number + 1, 3)] + ["p-one", "p-two"], generator.randint(0, 2))
        lines += [f"t{number}: {' '.join(needs)}", recipe(), conditional(recipe), statement()]
    return "\n".join([*lines, "p-%:", "\tmade-up $*", ""])


class Make(ProgramTest):
    def test_the_commands_are_those_that_make_would_run(self):
        generator = random.Random(1)
        for _ in range(100):
            text = makefile(generator)
            self.write("Makefile", text)
            words = generator.choices(["t0", "t1", "A=y", "B=z.c", "-k"], k=generator.randint(0, 2))
            real = subprocess.run([shutil.which("make"), "-nrs", *words], cwd=self.project, env={"PATH": ""},
                                  capture_output=True, text=True, check=True).stdout
            commands = json.loads(self.argvet("explain", "--json", " ".join(["make", *words])).stdout)["commands"]
            self.assertEqual([each["argv"] for each in commands[1:]],
                             [line.split() for line in real.replace("\\\n", "").splitlines()], f"{words}\n{text}")


if __name__ == "__main__":
    unittest.main()
