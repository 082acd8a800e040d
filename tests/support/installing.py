"""Runs install and doctor in a scratch home directory."""
import json
import shutil
import subprocess

from harness import ARGVET
from hooking import HookTest

FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json",
         "copilot": ".copilot/hooks/argvet.json", "qwen": ".qwen/settings.json", "cursor": ".cursor/hooks.json",
         "opencode": ".config/opencode/plugins/argvet.js", "pi": ".pi/agent/extensions/argvet.js",
         "kimi": ".kimi-code/config.toml", "droid": ".factory/hooks.json"}
PROJECT_HOSTS = tuple(host for host in FILES if host != "kimi")


class InstallTest(HookTest):
    def setUp(self):
        super().setUp()
        # So that no agent of this machine's is found.
        self.env["PATH"] = str(self.home / "bin")
        self.settings = self.home / FILES["claude"]

    def succeed(self, *args, **options):
        done = self.argvet(*args, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def files(self):
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}

    def put_on_path(self):
        (self.home / "bin").mkdir(exist_ok=True)
        (self.home / "bin/argvet").symlink_to(ARGVET)

    def install_a_copy(self, path, *args):
        copy = self.write(path, b"")
        shutil.copy(ARGVET, copy)
        subprocess.run([copy, "install", *args], env=self.env, cwd=self.project, check=True, capture_output=True)
        return copy

    def problems(self):
        done = self.argvet("doctor", "--json")
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, 0 if report["ok"] else 1)
        return [problem["kind"] for part in (*report["hosts"], report) for problem in part["problems"]]

    def warnings(self):
        report = json.loads(self.argvet("doctor", "--json").stdout)
        return [warning["kind"] for host in report["hosts"] for warning in host["warnings"]]
