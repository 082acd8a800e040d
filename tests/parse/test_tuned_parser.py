"""The patches that speed up tree-sitter change no tree, whether or not the text is sound."""
import json
import os
import random
import subprocess
import unittest
from pathlib import Path

from harness import ROOT

TOOLS = Path(os.environ["ARGVET"]).parent / "tests"
PIECES = [bytes([byte]) for byte in range(1, 128)] + [b"\xff", b"\xe2\x82", *(text.encode() for text in "é\u3000😀\ufeff")]


def commands():
    lines = [line for path in sorted((ROOT / "corpus").glob("*.jsonl")) for line in path.read_text("utf-8").split("\n") if line]
    written = [json.loads(line)["command"].encode(errors="replace").replace(b"\0", b"")[:400] for line in lines]
    dice = random.Random(12)

    def damaged(command):
        at = dice.randrange(len(command) + 1)
        return command[:at] + dice.choice(PIECES) + command[at + dice.randrange(3):]

    in_each_token = [shape.replace(b"%", piece) for piece in PIECES for shape in (b"ab cd%ef", b'ab "cd%ef"', b"ab%cd=%")]
    return written + in_each_token + [damaged(dice.choice(written)) for _ in range(2000)]


class TunedParser(unittest.TestCase):
    def test_it_builds_the_trees_that_the_stock_parser_does(self):
        texts = commands()
        stock, tuned = (subprocess.run([TOOLS / f"print_{kind}_trees"], input=b"".join(text + b"\0" for text in texts),
                                       stdout=subprocess.PIPE, check=True).stdout.splitlines() for kind in ("stock", "tuned"))
        self.assertEqual((len(stock), len(tuned)), (len(texts), len(texts)))
        self.assertEqual({b"!" in tree for tree in stock}, {False, True})
        self.assertEqual([text for text, one, other in zip(texts, stock, tuned) if one != other], [])


if __name__ == "__main__":
    unittest.main()
