"""The hook answers before static constructors run (src/main.cpp), so only the command-line parser may have one."""
import re
import subprocess
import unittest
from pathlib import Path

from harness import ARGVET, SANITIZED


@unittest.skipIf(SANITIZED, "a sanitizer gives every file a constructor")
class StartUp(unittest.TestCase):
    def test_no_file_but_the_parser_has_a_static_constructor(self):
        archives = sorted((Path(ARGVET).parent / "src").glob("*.a"))
        symbols = subprocess.run(["nm", "-A", *archives], capture_output=True, text=True, check=True).stdout
        self.assertEqual(set(re.findall(r"\.a:(\S+)\.o:.* _GLOBAL__sub_I", symbols)), {"cli.cpp"})


if __name__ == "__main__":
    unittest.main()
