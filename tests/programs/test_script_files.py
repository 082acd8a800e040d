"""Script files in other languages, read as far as they run on start. They are only ever judged."""
import unittest

from looking import LookingTest

PYTHON = "import argparse, os, shutil, subprocess, sys\nfrom pathlib import Path\n"
NODE = "const fs = require('fs'), path = require('path'), cp = require('child_process');\n"
PUSH = "os.system('git push -f')"


class ScriptFiles(LookingTest):
    def python(self, code, stopped=(), passed=()):
        """`stopped` and `passed` are the script's arguments."""
        self.write("tool.py", PYTHON + code)
        self.expect("block", *(f"python3 tool.py {each}" for each in stopped))
        self.expect("allow", *(f"python3 tool.py {each}" for each in passed))

    def test_a_finding_names_the_file_and_line(self):
        for name, interpreter, code in [
            ("a.py", "python3", "import shutil\n\nshutil.rmtree('/')\n"),
            ("b.py", "python3 -u", "import os\n\nos.system('ls; git push -f')\n"),
            ("crlf.py", "python3", "\ufeffimport subprocess\r\n\r\nsubprocess.run(['git', 'push', '-f'])\r\n"),
            ("a.js", "node", NODE + "\ncp.execSync('git push -f')\n"),
            ("a.ts", "npx tsx", "import {rmSync} from 'node:fs';\nconst d: string = '/';\nrmSync(d, {recursive: true});\n"),
            ("b.ts", "tsx watch", NODE + "\ncp.execSync('git push -f' as string)\n"),
            ("a.rb", "ruby", "require 'fileutils'\n\nFileUtils.rm_rf(Dir.home)\n"),
            ("a.pl", "perl", "use strict;\n\nsystem('git', 'push', '-f');\n"),
            ("./run", "", "#!/usr/bin/env python3\nimport shutil\nshutil.rmtree('/')\n"),
        ]:
            with self.subTest(name):
                self.write(name, code)
                command = f"{interpreter} {name}".strip()
                finding, = self.check(f"ls; {command}")["findings"]
                self.assertEqual(finding["script"], {"file": name, "line": 3})
                self.assertEqual(finding["span"]["end"], len(command) + 4)
                self.assertEqual(self.check(command, "--no-workspace")["verdict"], "allow")

    def test_only_what_runs_on_start_counts(self):
        for code in [f"def main(): {PUSH}\nif __name__ == '__main__': main()", f"class A:\n def go(self): {PUSH}\nA().go()"]:
            self.python(code, stopped=[""])
        for code in [f"def never(): {PUSH}", f"class A:\n def go(self): {PUSH}", f"sys.exit(0)\n{PUSH}",
                     f"@app.route('/')\ndef page(): {PUSH}", f"if False: {PUSH}", "shutil.rmtree(sys.argv[1])"]:
            self.python(code, passed=["build"])
        self.write("server.js", NODE + "app.post('/', () => cp.execSync('git push -f'));")
        self.expect("allow", "node server.js")

    def test_arguments_choose_the_branch(self):
        self.python(f"if sys.argv[1] == 'ship': {PUSH}", ["ship", '"$step"'], ["test"])
        self.python(f"if '--force' in sys.argv: {PUSH}", ["--force"], [""])
        self.python(f"args = argparse.ArgumentParser().parse_args()\nif args.wipe_all: {PUSH}", ["--wipe-all"], ["--quiet"])
        self.python("shutil.rmtree(sys.argv[1])", ["~"], ["build"])

    def test_the_script_knows_its_place(self):
        self.write("scripts/clean.py", PYTHON + "shutil.rmtree(Path(__file__).resolve().parent.parent)")
        self.write("scripts/build.js", NODE + "fs.rmSync(path.join(__dirname, '..', 'build'), {recursive: true})")
        self.expect("block", "python3 scripts/clean.py", "cd scripts && python3 clean.py", saying="remove-protected")
        self.expect("allow", "node scripts/build.js")

    def test_what_the_line_wrote_replaces_the_file(self):
        self.write("tool.py", PYTHON + PUSH)
        self.commit("Add the tool")
        self.expect("allow", "echo 'print(1)' > tool.py; python3 tool.py", "ssh host python3 tool.py", "python3 other.py")
        self.expect("block", "cp tool.py other.py; python3 other.py", "python3 < tool.py")

    def test_a_file_that_cannot_be_read_only_warns(self):
        self.write("broken.py", PYTHON + "os.system((")
        self.write("deep.py", PYTHON + "os.system(" + "[" * 500 + "]" * 500 + ")")
        self.write("bundle.js", NODE + "cp.execSync(c);\n" * 30_000)
        self.expect("warn", "python3 broken.py", "python3 deep.py", "node bundle.js", saying="script-unread")
        self.write("plain.py", "print((")
        self.write("again.py", PYTHON + "os.system('python3 again.py')")
        self.write("old.pl", "eval 'exec perl -S $0' if $running_under_some_shell;")
        self.expect("allow", "perl old.pl", "python3 plain.py", "python3 again.py")


if __name__ == "__main__":
    unittest.main()
