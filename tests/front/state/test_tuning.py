"""The log says what people approved, and `allow` turns a record into the narrowest exception."""
import json
import unittest

from hooking import ASKED, BLOCKED, WARNED, HookTest


class Approvals(HookTest):
    def stats(self):
        return json.loads(self.argvet("log", "--stats", "--json").stdout)

    def test_a_question_notes_whether_that_call_ran(self):
        for call in "abc":
            self.hook("claude", ASKED, tool_use_id=call, session_id="one")
        self.assert_silent(self.hook("claude", ASKED, tool_use_id="b", session_id="two", hook_event_name="PostToolUse"))
        self.assert_silent(self.hook("claude", ASKED, tool_use_id="a", session_id="one", hook_event_name="PostToolUse", cwd="/"))
        self.assertEqual(sorted((record["conversation"], record["ran"]) for record in self.log()), [("one", False)] * 2 + [("one", True)])
        self.assertEqual((self.stats()["approvals"], self.stats()["always_approved"]), ({"git-reset-hard": {"stops": 3, "approved": 1}}, []))
        for call in "bc":
            self.hook("claude", ASKED, tool_use_id=call, session_id="one", hook_event_name="PostToolUseFailure")
        self.hook("claude", BLOCKED)
        self.assertEqual(self.stats()["always_approved"], ["git-reset-hard"])
        self.assertRegex(self.argvet("log", "--stats").stdout, r"Always approved.*\n +3  git-reset-hard\n\n")
        code = self.log()[0]["code"]
        self.assertIn(f"argvet allow {code}  # git-reset-hard", self.argvet("log", "--stats").stdout)
        self.assertEqual(self.stats()["codes"], {"git-reset-hard": code})
        self.assertEqual(self.argvet("batch", self.state / "log.jsonl").stderr, "")

    def test_each_host_that_asks_tells(self):
        for host, after in [("qwen", {"hook_event_name": "PostToolUse"}), ("copilot", {"toolResult": {"resultType": "success"}})]:
            self.hook(host, ASKED)
            self.assert_silent(self.hook(host, ASKED, **after))
        self.hook("codex", ASKED)
        self.assertEqual([record.get("ran") for record in self.log()], [True, True, None])

    def test_allow_once_is_an_approval(self):
        self.hook("codex", ASKED)
        self.argvet("allow-once", self.log()[0]["code"])
        self.hook("codex", ASKED)
        self.assertEqual(self.stats()["approvals"], {"git-reset-hard": {"stops": 1, "approved": 1}})


class Worktrees(HookTest):
    def test_an_exception_holds_in_each_and_in_no_other_clone(self):
        self.git("init")
        self.git("commit", "--allow-empty", "-m", "Start")
        first, second, clone = self.project / ".claude/worktrees/a", self.home / "b", self.home / "clone"
        for tree in (first, second):
            self.git("worktree", "add", tree)
        self.git("clone", ".", clone)
        self.hook("claude", BLOCKED, cwd=str(first))
        self.assertEqual(self.argvet("allow", self.log()[0]["code"]).returncode, 0)
        self.assert_silent(self.hook("claude", BLOCKED, cwd=str(first)))
        self.git("worktree", "remove", first)
        for tree in (self.project, second):
            self.assert_silent(self.hook("claude", BLOCKED, cwd=str(tree)))
        for command, tree in [(BLOCKED, clone), (f"cd {clone} && {BLOCKED}", second)]:
            self.denial("claude", self.hook("claude", command, cwd=str(tree)))


class Filters(HookTest):
    def test_each_chooses_its_records(self):
        self.git("init")
        self.write("sub/a", "")
        self.hook("claude", WARNED, session_id="a", cwd=str(self.project / "sub"))
        self.hook("claude", BLOCKED, session_id="ab", cwd=f"{self.project}-other")
        old, new = self.log()
        self.write(self.state / "log.jsonl", "".join(json.dumps(each) + "\n" for each in (old | {"time": "2020-02-03T10:20:30Z"}, new)))
        for options, commands in [("--since 2h", [BLOCKED]), ("--until 7d", [WARNED]), ("--until 2020-02-03", [WARNED]),
                                  ("--since 2020-02-03T10:20", [WARNED, BLOCKED]), ("--since 2020-02-03T10:20:31Z", [BLOCKED]),
                                  ("--rule git-*", [BLOCKED]), ("--rule git", []), ("--repo sub", [WARNED]),
                                  ("--conversation a", [WARNED]), ("--conversation a -n 1", [WARNED]), ("--repo . --since 1d", [])]:
            done = self.argvet("log", "--json", *options.split())
            self.assertEqual([json.loads(line)["command"] for line in done.stdout.splitlines()], commands, options)
        self.assertEqual(json.loads(self.argvet("log", "--stats", "--json", "--since", "1w").stdout)["rules"], {"git-push-force": 1})
        for time in ("yesterday", "2020-02-31", "2020-2-3", "5"):
            done = self.argvet("log", "--since", time)
            self.assertEqual((done.returncode, "--since takes" in done.stderr), (2, True))


class Allow(HookTest):
    def setUp(self):
        super().setUp()
        self.git("init")
        self.git("commit", "--allow-empty", "-m", "Start")
        self.user_file = self.home / ".config/argvet/config.json"

    def allow(self, command, *options, **fields):
        self.assertFalse(self.passes(command, **fields))
        return self.argvet("allow", self.log()[-1]["code"], *options, cwd="/")

    def passes(self, command, **fields):
        return "permissionDecision" not in self.hook("claude", command, **fields).stdout

    def test_it_passes_that_command_there_and_no_neighbour(self):
        before = json.loads(self.user_file.read_text())
        exception = {"rule": "git-push-force", "argv": BLOCKED.split(), "exact": True, "path": "~/project"}
        self.assertIn(json.dumps(exception, separators=(",", ":")), self.allow(BLOCKED, "--dry-run").stdout)
        self.allow(BLOCKED)
        self.assertEqual(json.loads(self.user_file.read_text()), before | {"exceptions": [exception]})
        self.assertEqual([self.passes(f"ls && {BLOCKED}"), self.passes(f"{BLOCKED} next"), self.passes(BLOCKED, cwd=str(self.home))],
                         [True, False, False])

    def test_each_file_and_each_rule_gets_its_own(self):
        for name in ("a [1]", "b", "c"):
            self.write(f"../{name}/notes.txt", "mine")
        command = f"rm -rf '../a [1]' ../b; {BLOCKED}"
        self.allow(command)
        self.assertEqual([self.passes(command), self.passes("rm -rf ../c"), self.passes("rm -rf '../a [1]' ../b ../c")], [True, False, False])

    def test_for_the_project_it_counts_once_committed(self):
        self.assertIn("committed", self.allow(BLOCKED, "--project").stdout)
        self.assertEqual(json.loads((self.project / ".argvet.json").read_text())["exceptions"][0]["path"], ".")
        self.assertFalse(self.passes(BLOCKED))
        self.git("add", ".")
        self.git("commit", "-m", "Allow it")
        self.assertTrue(self.passes(BLOCKED))

    def test_for_one_conversation(self):
        before = self.user_file.read_text()
        self.allow(BLOCKED, "--conversation", session_id="../one")
        self.assertEqual([self.passes(BLOCKED, session_id=name) for name in ("../one", "../one", "two")], [True, True, False])
        self.assertEqual(self.user_file.read_text(), before)

    def test_a_credential_stays_out_of_the_file(self):
        command = "git push --force https://me:hunter2hunter2@example.invalid/a main"
        self.allow(command)
        self.assertEqual((self.passes(command), "hunter2" in self.user_file.read_text()), (True, False))

    def test_what_no_narrow_exception_fits_is_refused(self):
        before = self.user_file.read_text()
        for command in ("git push --force origin $(cat branch)", "echo 'open"):
            done = self.allow(command)
            self.assertEqual((done.returncode, "allow-once" in done.stderr, self.user_file.read_text()), (2, True, before))
        self.write(self.user_file, {"schema_version": 1, "entries": {"git-push-force": {"locked": True}}})
        self.assertIn("locked", self.allow(BLOCKED, "--conversation").stderr)

    def test_an_agent_cannot_run_it(self):
        self.assertIn("guard-command", self.denial("claude", self.hook("claude", "argvet allow 3f9a1c07 --conversation")))


if __name__ == "__main__":
    unittest.main()
