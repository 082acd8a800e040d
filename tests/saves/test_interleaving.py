"""Seeded: two agents and a person work at random. No undo or rewind loses a line of anyone else's, and redo is exact."""
import os
import random
import re
import unittest

from saving import SavingTest

SEEDS = range(int(os.environ.get("ARGVET_SEEDS", "8")))
NAMES = ["a.txt", "b.txt", "notes", "src/draft", ".env"]


class Interleaving(SavingTest):
    def all_lines(self):
        return {line for _, content in self.files().values() for line in content.decode().splitlines()}

    def work(self, rng, name, may_rename=True):
        """Returns the lines that it has written."""
        path = self.project / name
        if may_rename and path.exists() and rng.random() < 0.3:
            path.rename(self.project / rng.choice(NAMES))
            return set()
        old = path.read_text().splitlines() if path.exists() else []
        new = [f"w{next(self.ids)}x{n}" for n in range(rng.choice([1, 1, 8]))]
        at = rng.randint(0, len(old))
        text = rng.choice([old[:at] + new + old[at:]] * 4 + [old[:at] + new + old[at + 1:], new, None])
        path.unlink(missing_ok=True) if text is None else self.write(name, "".join(line + "\n" for line in text))
        return set(new)

    def take_back(self, rng, written):
        args = rng.choice([["undo"], ["undo"], ["rewind", "--conversation", "one"], ["rewind", "--conversation", "two"]])
        before, lines = self.files(), self.all_lines()
        done = self.argvet(*args)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        saves = self.saves()
        turn, save = (re.search(pattern, done.stdout) for pattern in (r"^Taking back turn t(\d+)", r"^From save (\d+)"))
        reversed_calls = [each["command"] for each in saves if (turn and each["turn"] == int(turn[1])) or (save and each["id"] == int(save[1]))]
        self.assertLessEqual(lines - self.all_lines(), set().union(*(written[command] for command in reversed_calls)), done.stdout)
        if self.files() != before and rng.random() < 0.5:
            self.redo()
            self.assertEqual(self.files(), before, done.stdout)

    def test_nothing_but_the_reversed_change_is_lost(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.setUp()
                rng, written = random.Random(seed), {}
                for n in range(30):
                    who, name, kind = rng.choice(["one", "two"]), rng.choice(NAMES), rng.random()
                    if kind < 0.5:
                        command = rng.choice([f"frobnicate {n}", f"sed -i {n + 1}d {name}"])
                        with self.call(command, conversation=who):
                            written[command] = self.work(rng, name, may_rename=name not in command)
                    elif kind < 0.7:
                        self.work(rng, name)
                    elif kind < 0.78:
                        self.prompt(conversation=who)
                    elif kind < 0.82:
                        self.git("commit", "--allow-empty", "-qam", "by the person")
                    else:
                        self.take_back(rng, written)


if __name__ == "__main__":
    unittest.main()
