"""Sends the hook payloads in each host's own form."""
import json

from harness import ROOT, ProgramTest

HOSTS = ("claude", "codex", "gemini", "copilot", "qwen", "cursor", "opencode", "pi", "kimi", "droid")
PLAIN, WARNED, ASKED, BLOCKED = "ls -l", "stumble", "git reset --hard", "git push --force origin main"


class HookTest(ProgramTest):
    """The user has one rule of their own, which gives a warning."""

    def setUp(self):
        super().setUp()
        self.write("../.config/argvet/config.json", {"schema_version": 1, "entries": {"test-warn": {
            "tier": "warn", "why": "Mind the step.", "successor": "Go on.", "pattern": {"command": "stumble"}}}})
        self.state = self.home / ".local/state/argvet"

    def payload(self, host, command, arguments=None, **fields):
        text = (ROOT / f"tests/front/hook/payloads/{host}.json").read_text()
        payload = json.loads(text.replace("/home/dev", str(self.home)))
        payload.get("tool_input", payload.get("toolArgs", payload)).update(command=command, **arguments or {})
        return json.dumps(payload | fields)

    def hook(self, host, command, arguments=None, **fields):
        # A host need not start the hook in the project.
        return self.argvet("hook", "--host", host, stdin=self.payload(host, command, arguments, **fields), cwd="/")

    def tool(self, host, name, arguments, **fields):
        """A call of another tool than the shell."""
        keys = ("toolName", "toolArgs") if host == "copilot" else ("tool_name", "tool_input")
        payload = json.loads(self.payload(host, "")) | dict(zip(keys, (name, arguments))) | fields
        if host == "cursor":
            del payload["command"], payload["cwd"]
            payload["hook_event_name"] = "preToolUse"
        return self.argvet("hook", "--host", host, stdin=json.dumps(payload), cwd="/")

    def log(self):
        done = self.argvet("log", "--json")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return [json.loads(line) for line in done.stdout.splitlines()]

    def assert_silent(self, done, host=None):
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "{}\n" if host == "cursor" else "", ""))

    def denial(self, host, done):
        """The reason, after checking that the answer is the host's denial and holds nothing else."""
        answer = json.loads(done.stdout)
        self.assertEqual(done.returncode, 2 if host == "cursor" else 0)
        if host in ("claude", "codex", "qwen", "vscode", "kimi", "droid"):
            self.assertEqual(list(answer), ["hookSpecificOutput"])
            answer = answer["hookSpecificOutput"]
            self.assertEqual(answer.pop("hookEventName"), "PreToolUse")
        decision, *texts = {"gemini": ("decision", "reason"), "opencode": ("decision", "reason"), "pi": ("decision", "reason"),
                            "cursor": ("permission", "agent_message", "user_message"),
                            }.get(host, ("permissionDecision", "permissionDecisionReason"))
        self.assertEqual(answer, {decision: "deny", **{key: answer[texts[0]] for key in texts}})
        return answer[texts[0]]
