"""Includes between the folders of src/ point one way."""
import graphlib
import re
import unittest
from collections import defaultdict

from harness import ROOT

SOURCES = ROOT / "src"
# Each may include those before it.
LAYERS = ["base", "paths", "git", "inventory", "parse", "expand", "programs", "flow", "evidence", "rules", "engine", "proof", "workspace", "saves", "policy", "hosts", "front"]


def includes():
    """Each (file, header, whether it is one of the project's), with the file relative to src/."""
    for path in sorted(SOURCES.rglob("*.[ch]pp")):
        for mark, header in re.findall(r'^\s*#\s*include\s*(["<])([^">]+)', path.read_text(), re.MULTILINE):
            yield path.relative_to(SOURCES).as_posix(), header, mark == '"' and (SOURCES / header).exists()


def layer_of(path):
    return path.split("/")[0]


class Includes(unittest.TestCase):
    def test_every_folder_is_a_layer(self):
        self.assertEqual({path.name for path in SOURCES.iterdir() if path.is_dir()}, set(LAYERS))

    def test_a_layer_includes_only_those_before_it(self):
        upward = [(file, header) for file, header, own in includes()
                  if own and "/" in file and LAYERS.index(layer_of(header)) > LAYERS.index(layer_of(file))]
        self.assertEqual(upward, [])

    def test_no_include_goes_round_the_layers(self):
        self.assertEqual([(file, header) for file, header, _ in includes() if ".." in header], [])

    def test_the_front_ends_form_no_cycle(self):
        uses = defaultdict(set)
        for file, header, own in includes():
            if own and layer_of(file) == layer_of(header) == "front":
                user, used = file.split("/")[1], header.split("/")[1]
                uses[user] |= {used} - {user}
        self.assertEqual(uses["common"], set())
        graphlib.TopologicalSorter(uses).prepare()

    def test_libraries_stay_behind_their_one_user(self):
        for library, user in [("tree_sitter/", "parse/"), ("CLI/", "front/cli/cli.cpp")]:
            users = [file for file, header, _ in includes() if header.startswith(library)]
            self.assertTrue(users, library)
            self.assertEqual([file for file in users if not file.startswith(user)], [])

    def test_the_public_header_includes_only_the_standard_library(self):
        for path in (ROOT / "include").rglob("*.hpp"):
            self.assertEqual(re.findall(r"#include (?!<\w+>).*", path.read_text()), [])


if __name__ == "__main__":
    unittest.main()
