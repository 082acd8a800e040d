"""Exceptions are narrow, and what a project loosens counts only as committed."""
import json
import re
import shutil
import unittest

from harness import ROOT
from looking import LookingTest

PUSH = "git push --force origin scratch"
DEPLOY = {"tier": "block", "why": "It deploys.", "successor": "Ask.", "pattern": {"command": "make", "subcommand": "deploy"}}


class ConfiguredTest(LookingTest):
    def as_user(self, **fields):
        self.write("../.config/argvet/config.json", {"schema_version": 1, **fields})

    def in_project(self, **fields):
        self.write(".argvet.json", {"schema_version": 1, **fields})


class Exceptions(ConfiguredTest):
    def test_by_rule(self):
        self.as_user(exceptions=[{"rule": "git-push-force", "reason": "A mirror."}])
        self.expect("allow", PUSH)
        self.assertEqual(self.check(PUSH)["notes"], ["An exception to git-push-force applies: A mirror."])
        self.expect("block", f"{PUSH} --no-verify")

    def test_by_argv_prefix_for_one_invocation(self):
        self.as_user(exceptions=[{"rule": "git-push-force", "argv": ["git", "push", "--force", "origin", "scratch*"]}])
        self.expect("allow", PUSH, f"/usr/bin/{PUSH}/2 -q", f"timeout 9 bash -c '{PUSH}'")
        self.expect("block", f"{PUSH} && git push --force origin main", f"{PUSH}$MORE", "git push --force origin",
                    "for b in scratch main; do git push --force origin $b; done", "git push --force origin {main,scratch}",
                    f"{PUSH} $(git push --force)")

    def test_by_path_for_one_file(self):
        for name in ("scratch/a/x", "scratch2/x", "runs/run-1/x", "runs/final/x"):
            self.write(f"../{name}", "the only copy")
        (self.home / "scratch/out").symlink_to("../Documents")
        self.as_user(exceptions=[{"rule": "remove-outside-tree", "path": path} for path in ("~/scratch/", "~/runs/run-*")])
        self.expect("allow", "rm -rf ~/scratch", "rm -rf ../scratch/a", "rm -rf ~/scratch/*", "rm -rf ~/runs/run-1",
                    "rm -rf ~/runs/run-*", "find ~/scratch -name x -delete")
        self.expect("ask", "rm -rf ~/scratch ~/Documents", "rm -rf ~/scratch2", "rm -rf ~/scratch*", "rm -rf ~/runs/*",
                    "rm -rf ~/scratch/../Documents", "rm -rf ~/scratch/out/", "rm -rf ~/scratch/*/thesis.txt",
                    "rm -rf ~/scratch/$NAME", f"ssh other rm -rf {self.home}/scratch")

    def test_a_projects_path_starts_at_its_file(self):
        self.in_project(exceptions=[{"rule": "remove-unsaved-work", "path": "notes"}])
        self.commit("Configure")
        self.make_untidy()
        self.expect("allow", "rm -rf ../notes", cwd=self.project / "src")
        self.expect("ask", "rm -rf notes results", "rm -rf results notes")

    def test_for_a_rule_about_no_file_the_path_is_where_it_runs(self):
        self.as_user(exceptions=[{"rule": "git-push-force", "path": "~/project"}])
        self.expect("allow", PUSH, f"cd src && {PUSH}")
        self.expect("block", f"cd .. && {PUSH}", "git -C ../other push -f", f"GIT_DIR=/srv/a {PUSH}", f"cd $X && {PUSH}")

    def test_path_and_argv_hold_together(self):
        self.as_user(exceptions=[{"rule": "git-push-force", "path": "src", "argv": PUSH.split()}])
        self.expect("allow", f"cd src && {PUSH}")
        self.expect("block", PUSH, "cd src && git push -f")

    def test_to_a_rule_of_the_same_file(self):
        self.as_user(exceptions=[{"rule": "deploy", "argv": ["make", "deploy", "TO=staging"]}], entries={"deploy": DEPLOY})
        self.expect("allow", "make deploy TO=staging")
        self.expect("block", "make deploy")

    def test_the_manuals_examples(self):
        page = (ROOT / "docs/reference/configuration.md").read_text()
        self.as_user(**json.loads(re.search(r"(?s)```json(.*?)```", page)[1]))
        self.expect("ask", "make deploy")
        self.expect("allow", "make deploy TO=staging")
        for name in ("scratch/run1/x", "notes/x"):
            self.write(f"../{name}", "the only copy")
        rows = re.findall(r'(?m)^\| `(\{"rule".*?)` \| `(.*?)` \| `(.*?)` \|$', page)
        self.assertTrue(rows)
        for exception, passes, stopped in rows:
            self.as_user(exceptions=[json.loads(exception)])
            self.assertEqual([self.argvet("check", command).returncode for command in (passes, stopped)], [0, 1])

    def test_an_error_names_the_place(self):
        for exception, message in [({"rule": "git-psuh"}, "[0].rule: no rule"), ({"path": "a"}, "[0]: an exception needs"),
                                   ({"rule": "command-unparsable"}, "[0].rule: a command that cannot be read"),
                                   ({"rule": "git-push-force", "argv": ["git push"]}, "[0].argv: could never match")]:
            self.as_user(exceptions=[exception])
            done = self.argvet("check", "ls")
            self.assertEqual(done.returncode, 2)
            self.assertIn(f"config.json: exceptions{message}", done.stderr)


class AsCommitted(ConfiguredTest):
    def test_each_way_to_loosen_waits_for_the_commit(self):
        self.as_user(entries={"deploy": DEPLOY})
        for command, fields in [(PUSH, {"exceptions": [{"rule": "git-push-force"}]}), (PUSH, {"packs": {"git": False}}),
                                (PUSH, {"disabled": True}), (PUSH, {"entries": {"git-push-force": {"tier": "off"}}}),
                                (PUSH, {"entries": {"git-push-force": {"scope": "approver"}}}),
                                ("make deploy", {"entries": {"deploy": {"pattern": {"subcommand": "ship"}}}}),
                                ("echo {1..20000}", {"limits": {"brace_words": 20000}})]:
            with self.subTest(fields):
                self.in_project(**fields)
                self.argvet("trust")
                self.git("add", "-A")
                for options in ((), ("--no-workspace",)):
                    report = self.check(command, *options)
                    self.assertEqual(report["verdict"], "block")
                    self.assertIn("only once it is committed", report["notes"][-1])
                self.assertEqual(self.argvet("hook", stdin=json.dumps({"tool_input": {"command": command}})).returncode, 2)
                self.commit("Loosen")
                self.expect("allow", command)
                self.in_project()
                self.expect("block", command)
                self.commit("Tighten")

    def test_tightening_counts_at_once_beside_what_is_committed(self):
        loose = {"git-push-force": {"tier": "warn"}}
        self.in_project(entries=loose)
        self.commit("Loosen")
        self.in_project(entries=loose | {"deploy": DEPLOY}, packs={"files": False})
        self.argvet("trust")
        self.expect("warn", PUSH)
        self.expect("block", "make deploy")
        findings = self.check(f"make deploy; rm -rf ~; {PUSH}")["findings"]
        self.assertEqual([finding["rule"] for finding in findings], ["deploy", "remove-protected", "git-push-force"])

    def test_the_projects_own_rule_is_loosened_only_as_committed(self):
        self.in_project(entries={"deploy": DEPLOY})
        self.commit("Configure")
        for fields in ({"entries": {"deploy": DEPLOY | {"tier": "off"}}},
                       {"entries": {"deploy": DEPLOY}, "exceptions": [{"rule": "deploy"}]}):
            self.in_project(**fields)
            self.expect("block", "make deploy")

    def test_outside_git_a_project_only_tightens_and_a_named_file_counts_as_written(self):
        shutil.rmtree(self.project / ".git")
        self.in_project(packs={"git": False})
        self.expect("block", PUSH)
        self.assertEqual(self.check(PUSH, "--rules", ".argvet.json")["verdict"], "allow")

    def test_git_is_asked_only_when_the_file_may_differ_from_the_committed_one(self):
        self.in_project(exceptions=[{"rule": "git-push-force"}])
        self.commit("Configure")
        self.write("../bin/git", f"#!/bin/sh\n: > '{self.home}/asked'\nexit 1\n").chmod(0o755)
        self.env["PATH"] = str(self.home / "bin")
        self.check("ls")
        self.assertFalse((self.home / "asked").exists())
        self.in_project(exceptions=[{"rule": "git-push-force", "reason": "It is ours."}])
        self.check("ls")
        self.assertTrue((self.home / "asked").exists())
        self.expect("block", PUSH)


if __name__ == "__main__":
    unittest.main()
