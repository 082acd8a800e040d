"""A store that release 0.2.0 wrote opens whole."""
import contextlib
import json
import sqlite3
import subprocess
import time
import unittest

from harness import ROOT
from saving import SavingTest


class EarlierRelease(SavingTest):
    def setUp(self):
        """Unpacks the fixture, and gives its index this home directory and today's date."""
        super().setUp()
        self.remove(".git", "src")
        subprocess.run(["tar", "-xf", ROOT / "tests/saves/release-0.2.0/home.tar.gz", "--no-same-owner", "-C", self.home], check=True)
        self.expected = json.loads((self.home / "expected.json").read_text())
        with contextlib.closing(sqlite3.connect(self.store / "index.sqlite")) as index, index:
            index.create_function("moved", 1, lambda text: text.replace(b"home/dev", bytes(self.home)[1:]))
            age = time.time_ns() - index.execute("SELECT max(time) FROM saves").fetchone()[0]
            index.execute("UPDATE areas SET top = moved(top), saved = saved + ?", [age])
            index.execute("UPDATE saves SET home = moved(home), targets = moved(targets), time = time + ?", [age])
            index.execute("UPDATE entries SET name = moved(name)")

    def test_every_save_restores(self):
        self.assertEqual(len(self.expected), 5)
        for save, files in self.expected.items():
            with self.subTest(save=save):
                self.setUp()
                self.undo(save)
                self.assertEqual({name: self.read(name) for name in files}, files)
                if int(save) <= 3:
                    self.assertIn("draft line", self.git("show", "topic:draft"))
                    self.assertIn("stashed line", self.git("show", "stash:b.txt"))

    def test_its_losses_are_undone_in_order(self):
        self.assertEqual([save["command"] for save in self.saves()][-2:], ["./edit.sh", "./tidy.sh"])
        self.hook()
        for name in (".env", "Documents/thesis", "the branch topic", "notes/plan"):
            self.assertRegex(self.argvet("undo").stdout, f"restored .*{name}")
        self.assertIn("after the last save", self.read("a.txt"))
        self.assertIn("work in a.txt", self.read("a.txt.argvet-1"))

    def test_a_project_that_has_gone_since(self):
        self.remove(".")
        self.undo(5, cwd=self.home)
        self.assertEqual({name: self.read(name) for name in self.expected["5"]}, self.expected["5"])


if __name__ == "__main__":
    unittest.main()
