"""What `cmake --install` gives works away from the checkout."""
import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ARGVET, ROOT, SANITIZED, ProgramTest, output_of

BUILD = Path(ARGVET).parent
HERE = Path(__file__).resolve().parent
BASH_COMPLETE = """source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _argvet; printf '%s\\n' "${COMPREPLY[@]}" """


@unittest.skipIf(SANITIZED, "a build with sanitizers is not installed")
class Installed(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        output_of("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved here")

    def commands(self, *path):
        """Each command's words and long options, as the help gives them."""
        text = self.argvet(*path, "--help").stdout
        yield path, re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)
        for name in re.findall(r"^  ([a-z][\w-]*)", text.partition("Subcommands:")[2], re.MULTILINE):
            yield from self.commands(*path, name)

    def offers(self, shell, line):
        share = self.prefix / "share"
        argv = {
            "bash": ["bash", "-c", BASH_COMPLETE, "bash", share / "bash-completion/completions/argvet", *line.split(" ")],
            "zsh": ["zsh", "-f", HERE / "zsh_complete", share / "zsh/site-functions", line],
            "fish": ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                     share / "fish/vendor_completions.d/argvet.fish", line],
        }[shell]
        lines = output_of(*argv, cwd=self.project, env={**self.env, "TERM": "dumb"}).splitlines()
        return {line.split("\t")[0].rstrip("/") for line in lines if line}

    def test_the_program_judges(self):
        for command, status in [("mkdir -p foo/{a,b}", 0), ("echo {1..20000}", 1)]:
            done = subprocess.run([self.prefix / "bin/argvet", "check", command], cwd=self.project, env=self.env,
                                  capture_output=True)
            self.assertEqual(done.returncode, status)

    def test_the_man_page_has_every_command_and_option(self):
        page = self.prefix / "share/man/man1/argvet.1"
        self.assertEqual(output_of("mandoc", "-T", "lint", "-W", "error", page), "")
        text = re.sub(".\b", "", output_of("mandoc", "-T", "ascii", page))
        commands = list(self.commands())
        self.assertIn(("rules", "list"), [path for path, _ in commands])
        for path, options in commands:
            for words in [" ".join(["argvet", *path]), *options]:
                self.assertIn(words, text)

    def test_the_manual_is_installed(self):
        for page in [ROOT / "README.md", ROOT / "docs/guide.md", *ROOT.glob("docs/*/*.md")]:
            self.assertEqual((self.prefix / "share/doc/argvet" / page.relative_to(ROOT)).read_text(), page.read_text())

    def test_each_shell_completes(self):
        self.write("team.json", "{}")
        self.write("tools/x", "")
        cases = [("argvet rew", {"rewind"}), ("argvet red", {"redo"}), ("argvet rewind --ca", {"--call"}),
                 ("argvet ex", {"explain"}), ("argvet rules l", {"list"}), ("argvet check --no-w", {"--no-workspace"}),
                 ("argvet scan --format sa", {"sarif"}), ("argvet check --json --rules te", {"team.json"}),
                 ("argvet check --cwd t", {"tools"}), ("argvet scan te", {"team.json"}), ("argvet check te", set()),
                 ("argvet rules show brace-exp", {"brace-expansion-cap"})]
        for shell in ["bash", "zsh", "fish"]:
            for line, wanted in cases:
                with self.subTest(shell=shell, line=line):
                    self.assertEqual(self.offers(shell, line), wanted)

    def test_completion_offers_every_option(self):
        for path, options in self.commands():
            self.assertEqual(self.offers("bash", " ".join(["argvet", *path, "--"])), set(options))

    def test_another_project_links_the_library(self):
        self.assertEqual([path.name for path in (self.prefix / "include").rglob("*.*")], ["argvet.hpp"])
        source, build = shutil.copytree(HERE / "consumer", self.folder / "consumer"), self.folder / "consumer-build"
        output_of("cmake", "-G", "Ninja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output_of("cmake", "--build", build)

        def consumer(*args):
            return subprocess.run([build / "consumer", *args], cwd=self.project, env=self.env, capture_output=True, text=True)

        done = consumer("ls; echo {1..20000}")
        report, finding = done.stdout.splitlines()
        self.assertEqual(json.loads(report), self.check("ls; echo {1..20000}"))
        self.assertEqual((done.returncode, finding), (1, "brace-expansion-cap 9 19"))
        self.assertIn("brace-expansion-cap", done.stderr)
        self.assertEqual((consumer("ls").returncode, consumer("ls").stderr), (0, ""))
        broken = consumer("ls", self.write("broken.json", "{"))
        self.assertEqual(broken.returncode, 2)
        self.assertIn("broken.json", broken.stderr)


if __name__ == "__main__":
    unittest.main()
