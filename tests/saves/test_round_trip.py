"""Seeded: whatever work there was, and whatever destroyed it, one undo brings it back."""
import os
import random
import shutil
import unittest

from saving import SavingTest, lines

SEEDS = range(int(os.environ.get("ARGVET_SEEDS", "12")))
TRACKED = ["a.txt", "b.txt", "src/c.txt"]
OTHERS = ["notes", "src/draft.py", "new/deep/file", ".env", "dev.db", "data/rows.csv", "with space", "-n"]


class RoundTrip(SavingTest):
    def make_work(self, rng):
        for name in rng.sample(TRACKED + OTHERS, rng.randint(3, 9)):
            if name in TRACKED and rng.random() < 0.5:
                self.write(name, lines(f"staged {name}"))
                self.git("add", name)
            path = self.write(name, rng.choice([lines(rng.randbytes(20).hex(" ")).encode(), rng.randbytes(rng.randint(1, 99_999))]))
            path.chmod(rng.choice([0o644, 0o755] if name in TRACKED else [0o644, 0o600, 0o755, 0o444]))
        (self.project / "link").symlink_to(rng.choice(["a.txt", "nowhere", "src"]))
        tree = self.git("rev-parse", "HEAD^{tree}").strip()
        self.git("branch", "topic", self.git("commit-tree", "-p", "HEAD", "-m", "topic", tree).strip())
        if stash := self.git("stash", "create").strip():
            self.git("stash", "store", "-m", "kept", stash)

    def destroy(self, rng):
        def unsaved():
            listed = self.git("ls-files", "-z", "--modified", "--others").split("\0")
            return [path for name in listed if (path := self.project / name).is_file() and not path.is_symlink()]

        def replace(make):
            for path in unsaved()[:rng.randint(1, 3)]:
                path.unlink()
                make(path)

        def empty_the_tree():
            for path in self.project.iterdir():
                if path.name != ".git":
                    shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

        harms = [
            lambda: replace(lambda path: None),
            lambda: replace(lambda path: path.write_text("")),
            lambda: replace(lambda path: path.write_text("junk\n")),
            lambda: replace(lambda path: path.symlink_to("elsewhere")),
            lambda: shutil.rmtree(self.project / "src", ignore_errors=True),
            lambda: self.git("reset", "-q", "--hard"),
            lambda: self.git("clean", "-qfdx"),
            lambda: self.git("rm", "-qrf", "--ignore-unmatch", "src"),
            lambda: self.git("branch", "-D", "topic"),
            lambda: self.git("stash", "clear"),
            empty_the_tree,
        ]
        for harm in rng.sample(harms, rng.randint(1, 4)):
            harm()
        if rng.random() < 0.15:
            shutil.rmtree(self.project / ".git")

    def state(self):
        return (self.files(), self.git("ls-files", "--stage"), self.git("for-each-ref"), self.git("stash", "list"))

    def test_one_undo_brings_everything_back(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.setUp()
                rng = random.Random(seed)
                if rng.random() < 0.5:
                    self.hook()
                self.make_work(rng)
                before = self.state()
                self.hook()
                self.destroy(rng)
                for _ in range(rng.randint(0, 2)):
                    self.hook()
                self.undo() if any(save["lost"] for save in self.saves()) else self.rewind()
                self.assertEqual(self.state(), before)


if __name__ == "__main__":
    unittest.main()
