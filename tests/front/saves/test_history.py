"""`argvet saves`."""
import json
import unittest

import jsonschema
from harness import ROOT
from saving import SavingTest


class History(SavingTest):
    def setUp(self):
        super().setUp()
        self.write("notes", "kept\ngone\n")
        self.write(".env", "SALT=abcdef0123456789\n")
        self.prompt("tidy up\nand so on")
        with self.call("frobnicate notes"):
            self.write("notes", "kept\ngone\nAPI_TOKEN=abcdef0123456789\n")
            self.remove(".env")
        self.prompt("write a report")
        self.agent_writes("report", "findings\n")

    def test_the_list_is_by_turn_and_newest_first(self):
        time = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
        self.assertRegex(self.run_command("saves"),
                         rf"^turn t2, {time}, claude one: write a report  \(save 2\)\n  new: report\n"
                         rf"turn t1, {time}, claude one: tidy up  \(save 1\)\n  lost: .env\n  changed: notes\n$")

    def test_filters(self):
        for args, turns in ((["-n", 1], ["t2"]), (["notes"], ["t1"]), (["--since", "1h"], ["t2", "t1"]),
                            (["--since", "2999-01-01"], []), (["--conversation", "two"], [])):
            lines = self.run_command("saves", *args).splitlines()
            self.assertEqual([line[5:7] for line in lines if line.startswith("turn")], turns, args)
        self.assertIn("--since takes", self.run_command("saves", "--since", "soon", status=2))

    def test_many_calls_take_few_lines(self):
        for n in range(40):
            self.agent_writes(f"file{n}", "x")
        self.assertIn("and 33 more", self.run_command("saves"))
        self.assertLess(len(self.run_command("saves").splitlines()), 8)

    def test_the_json(self):
        listed = json.loads(self.run_command("saves", "--json"))
        jsonschema.validate(listed, json.loads((ROOT / "schemas/saves.schema.json").read_text()))
        first = listed["saves"][-1]
        self.assertEqual((first["prompt"], first["turn"], first["lost"], first["undone"]),
                         ("tidy up", 1, [{"kind": "file", "tree": str(self.project), "name": ".env"}], False))
        self.undo()
        self.assertEqual((self.saves()[-1]["lost"], self.saves()[-1]["undone"]), ([], True))

    def test_the_diff_of_a_save_a_turn_and_a_path(self):
        for what in (1, "t1", "notes"):
            diff = self.run_command("saves", "show", what)
            self.assertIn("--- notes\t(saved)\n", diff)
            self.assertIn("+API_TOKEN=REDACTED", diff)
            self.assertNotIn("abcdef", diff)
            self.assertNotIn("findings", diff)
        self.assertIn("+findings", self.run_command("saves", "show", "t2"))

    def test_the_diff_only_names_secrets_for_a_pipe(self):
        files = {"server.txt": "-----BEGIN PRIVATE KEY-----\nunseen\n-----END PRIVATE KEY-----\n", ".pgpass": "h:1:db:dev:unseen\n",
                 "master.key": "unseen\n", ".env-prod": "SALT=unseen\n"}
        for name, text in files.items():
            self.write(name, text)
        with self.call():
            self.remove(*files)
        diff = self.run_command("saves", "show", self.saves()[0]["id"])
        self.assertEqual(([name for name in files if name in diff], "unseen" in diff), (list(files), False))

    def test_clearing(self):
        self.assertRegex(self.argvet("doctor").stdout, r"Saves: \d+ KiB of 1.0 GiB")
        self.run_command("saves", "clear")
        self.assertEqual((self.copies(), self.saves()), ([], []))


if __name__ == "__main__":
    unittest.main()
