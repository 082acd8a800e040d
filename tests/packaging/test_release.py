"""Each package of a release installs in a scratch home, guards an agent, and undoes a loss."""
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

from harness import ARGVET, ROOT, SANITIZED, ProgramTest, output_of

BUILD = Path(ARGVET).parent
OTHER_PLATFORM = "macos-arm64"


@unittest.skipIf(SANITIZED or sys.platform != "linux", "a release is built on Linux, without sanitizers")
class Release(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.dist = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.dist)
        [cls.archive] = cls.dist.glob("*.tar.gz")
        cls.version = cls.archive.name.split("-")[1]
        cls.add_archive_for_another_platform()
        output_of(ROOT / "packaging/wrap_archives.py", cls.dist, "--url", "https://example.invalid/v/")

    @classmethod
    def add_archive_for_another_platform(cls):
        name = f"argvet-{cls.version}-{OTHER_PLATFORM}"
        with tarfile.open(cls.dist / f"{name}.tar.gz", "w:gz") as archive:
            archive.add(ROOT / "LICENSE", f"{name}/bin/argvet")
            for document in ["LICENSE", "NOTICES.md", "README.md"]:
                archive.add(ROOT / document, f"{name}/share/doc/argvet/{document}")

    def output(self, *argv, **options):
        return output_of(*argv, cwd=self.project, env=self.env, **options)

    def register(self, program):
        """Registers the program with Claude Code, and returns the command line of its hook."""
        self.output(program, "install", "claude")
        settings = json.loads((self.home / ".claude/settings.json").read_text())
        return settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]

    def assert_guards_and_undoes(self, hook, program):
        def answer(command):
            call = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(self.project), "tool_name": "Bash",
                    "tool_input": {"command": command}}
            return self.output("sh", "-c", hook, input=json.dumps(call))

        self.git("init")
        notes = self.write("notes.txt", "the only copy")
        self.assertEqual(json.loads(answer("echo {1..20000}"))["hookSpecificOutput"]["permissionDecision"], "deny")
        answer("./tidy")
        notes.unlink()
        self.output(program, "undo")
        self.assertEqual(notes.read_text(), "the only copy")

    def test_the_tarball(self):
        with tarfile.open(self.archive) as archive:
            self.assertEqual(len({name.split("/")[0] for name in archive.getnames()}), 1)
        self.output("tar", "-xf", self.archive, "--strip-components=1", "-C", self.home)
        program = self.home / "bin/argvet"
        self.assert_guards_and_undoes(self.register(program), program)

    def test_the_deb(self):
        self.output("dpkg-deb", "--extract", next(self.dist.glob("*.deb")), self.home)
        program = self.home / "usr/bin/argvet"
        self.assert_guards_and_undoes(self.register(program), program)
        for path in ["man/man1/argvet.1.gz", "zsh/vendor-completions/_argvet", "doc/argvet/NOTICES.md"]:
            self.assertTrue((self.home / "usr/share" / path).is_file(), path)
        if re.search(r"^ARGVET_STATIC:\w+=ON", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE):
            self.assertRegex(output_of("file", program), "static(ally|-pie) linked")

    def test_the_plugin(self):
        market = shutil.copytree(self.dist / "argvet-plugin", self.home / "market")
        [listed] = json.loads((market / ".claude-plugin/marketplace.json").read_text())["plugins"]
        plugin = market / listed["source"]
        self.assertEqual(json.loads((plugin / ".claude-plugin/plugin.json").read_text())["version"], self.version)
        self.assertEqual(len(list(plugin.glob("libexec/*/argvet"))), 2)
        self.env["CLAUDE_PLUGIN_ROOT"] = str(plugin)
        hook = json.loads((plugin / "hooks/hooks.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        self.assert_guards_and_undoes(hook, plugin / "bin/argvet")

    def npm_install(self, *patterns):
        packages = [path for pattern in patterns for path in (self.dist / "npm").glob(pattern)]
        self.output("npm", "install", "--global", "--offline", "--ignore-scripts", "--prefix", self.home / "npm", *packages)
        return self.home / "npm/bin/argvet"

    def test_npm_registers_a_native_program_that_outlives_the_packages(self):
        shim = self.npm_install("argvet-[0-9]*", "argvet-linux-*")
        self.assertIn(self.version, self.output(shim, "--version"))
        refused = subprocess.run([shim, "check", "echo {1..20000}"], cwd=self.project, env=self.env, capture_output=True)
        self.assertEqual(refused.returncode, 1)
        hook = self.register(shim)
        shutil.rmtree(self.home / "npm")
        kept = self.home / ".local/share/argvet/bin/argvet"
        self.assertIn(str(kept), hook)
        self.assertEqual(kept.read_bytes()[:4], b"\x7fELF")
        self.assert_guards_and_undoes(hook, kept)

    def test_npm_names_the_native_package_when_it_is_missing(self):
        done = subprocess.run([self.npm_install("argvet-[0-9]*")], env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r"argvet-linux-\w+ is not installed")

    def test_npm_chooses_by_platform_without_a_script(self):
        def manifest(name):
            with tarfile.open(self.dist / f"npm/{name}-{self.version}.tgz") as package:
                return json.load(package.extractfile("package/package.json"))

        picker, native = manifest("argvet"), manifest("argvet-darwin-arm64")
        self.assertNotIn("scripts", picker)
        self.assertEqual(len(picker["optionalDependencies"]), 2)
        self.assertEqual(picker["optionalDependencies"][native["name"]], self.version)
        self.assertEqual((native["os"], native["cpu"]), (["darwin"], ["arm64"]))

    def test_the_checksums_and_the_formula_match_the_archives(self):
        self.assertEqual(output_of("sha256sum", "--check", "SHA256SUMS", cwd=self.dist).count(": OK"), 3)
        formula = self.dist / "argvet.rb"
        self.assertEqual(output_of("ruby", "-c", formula), "Syntax OK\n")
        downloads = re.findall(r'url "https://example.invalid/v/(\S+)"\s+sha256 "(\w+)"', formula.read_text())
        self.assertEqual(len(downloads), 2)
        for name, checksum in downloads:
            self.assertIn(f"{checksum}  {name}\n", (self.dist / "SHA256SUMS").read_text())


if __name__ == "__main__":
    unittest.main()
