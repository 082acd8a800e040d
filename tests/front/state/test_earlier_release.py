"""The log and the batch results that release 0.1.0 wrote open whole."""
import json
import unittest
from pathlib import Path

from hooking import BLOCKED, HookTest

EARLIER = Path(__file__).parent / "release-0.1.0"


class EarlierRelease(HookTest):
    def setUp(self):
        super().setUp()
        self.text = (EARLIER / "log.jsonl").read_text().replace("/home/dev", str(self.home))
        self.records = [json.loads(line) for line in self.text.splitlines()]
        self.write(self.state / "log.jsonl", self.text)

    def test_every_field_of_every_record_comes_back_beside_new_ones(self):
        self.hook("claude", BLOCKED)
        self.assertEqual(self.log()[:-1], self.records)
        self.assertEqual(json.loads(self.argvet("log", "--stats", "--json").stdout)["records"], len(self.records) + 1)

    def test_a_record_becomes_an_exception(self):
        code = next(record["code"] for record in self.records if record["command"] == BLOCKED)
        self.assertEqual(self.argvet("allow", code).returncode, 0)
        self.assert_silent(self.hook("claude", BLOCKED))

    def test_batch_results_serve_as_a_baseline(self):
        earlier = [json.loads(line) for line in (EARLIER / "results.jsonl").read_text().splitlines()]
        done = self.argvet("batch", "--format", "jsonl", "--baseline", EARLIER / "results.jsonl", "--fail-on", "change")
        self.assertEqual((done.returncode, "No verdict changed" in done.stderr), (0, True))
        self.assertEqual([(line["command"], line["verdict"]) for line in map(json.loads, done.stdout.splitlines())],
                         [(line["command"], line["verdict"]) for line in earlier])


if __name__ == "__main__":
    unittest.main()
