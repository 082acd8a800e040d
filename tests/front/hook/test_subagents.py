"""A subagent's call is judged where it runs, and belongs to the top conversation."""
import json
import time
import unittest
from datetime import datetime, timezone

from hooking import ASKED, WARNED, HookTest


def now():
    """As Qwen Code writes it. A file's own time may lag the clock by a tick."""
    time.sleep(0.02)
    text = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    time.sleep(0.02)
    return text


class Conversations(HookTest):
    def test_copilot_names_only_a_subagents_parent(self):
        for agent, parent in [("child", "top"), ("grandchild", "child"), ("great-grandchild", "grandchild")]:
            self.hook("copilot", WARNED, sessionId=agent, agentId=agent, parentAgentId=parent)
        self.assertEqual([record["conversation"] for record in self.log()], ["top"] * 3)

    def test_droid_names_it_only_in_the_transcript(self):
        for session, start in [("top", {}), ("child", {"callingSessionId": "top"}), ("grandchild", {"callingSessionId": "child"})]:
            transcript = self.write(f"../.factory/sessions/{session}.jsonl", json.dumps({"type": "session_start", **start}) + "\n{}\n")
            self.hook("droid", WARNED, session_id=session, transcript_path=str(transcript))
        self.assertEqual([record["conversation"] for record in self.log()], ["top"] * 3)


class QwenWorktrees(HookTest):
    def setUp(self):
        super().setUp()
        self.git("init")
        self.write("main.c", "int main;\n")
        self.git("add", ".")
        self.git("commit", "-m", "Start")
        self.records = self.home / ".qwen/projects/project"

    def record_call(self, launcher, agent, **args):
        path = self.records / (f"subagents/s/agent-{launcher}.jsonl" if launcher else "chats/s.jsonl")
        line = {"type": "assistant", "timestamp": now(), "message": {"parts": [{"functionCall": {"id": f"for-{agent}", "args": args}}]}}
        self.write(path, (path.read_text() if path.exists() else "") + json.dumps(line) + "\n")

    def launch(self, *agents, parent=None, **args):
        """Starts them together. Returns their worktrees, if they get any."""
        for agent in agents:
            self.record_call(parent, agent, **args)
        trees = [self.project / f".qwen/worktrees/agent-{agent.encode().hex()}" for agent in agents if "isolation" in args]
        for tree in trees:
            self.git("worktree", "add", "--detach", str(tree))
            self.write(tree / ".qwen-session", "s")
        for agent in agents:
            self.write(self.records / f"subagents/s/agent-{agent}.meta.json", {
                "toolUseId": f"for-{agent}", "parentAgentId": parent, "createdAt": now(), "isolation": args.get("isolation")})
        return trees

    def call(self, agent, command, **arguments):
        return self.hook("qwen", command, arguments, session_id="s", agent_id=agent, transcript_path=str(self.records / "chats/s.jsonl"))

    def place_of(self, agent, **arguments):
        self.call(agent, WARNED, **arguments)
        return self.log()[-1]["cwd"]

    def test_each_is_judged_in_its_own_tree(self):
        [first] = self.launch("a", isolation="worktree")
        [second] = self.launch("b", isolation="worktree")
        self.launch("plain")
        self.launch("nested", parent="b")
        self.launch("pinned", working_dir=str(first.relative_to(self.project)))
        self.assertEqual([self.place_of(agent) for agent in ("a", "b", "plain", "nested", "pinned")],
                         list(map(str, (first, second, self.project, second, first))))
        self.assertEqual(self.place_of("a", directory="sub"), str(first / "sub"))

    def test_of_two_launched_together_one_is_known_once_it_has_named_its_tree(self):
        _, second = self.launch("a", "b", isolation="worktree")
        self.record_call("b", "read", file_path=str(second / "main.c"))
        self.assertEqual(self.place_of("b"), str(second))

    def test_an_unknown_tree_is_said_and_the_parents_proves_nothing(self):
        self.assert_silent(self.hook("qwen", ASKED))
        self.launch("a", "b", isolation="worktree")
        answer = json.loads(self.call("a", ASKED).stdout)["hookSpecificOutput"]
        self.assertEqual(answer["permissionDecision"], "ask")
        self.assertIn("which worktree", answer["permissionDecisionReason"])
        self.assertEqual(["which worktree" in self.call("b", "touch new").stdout for _ in range(2)], [True, False])


if __name__ == "__main__":
    unittest.main()
