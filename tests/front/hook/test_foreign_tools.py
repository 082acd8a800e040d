"""MCP tools, and the hosts' PowerShell tools."""
import unittest

from hooking import BLOCKED, HookTest

STOPPED = [
    ("mcp__demo__run_query", {"sql": "DROP TABLE users"}, "sql-"),
    ("mcp__supabase__execute_sql", {"project_id": "p", "query": "-- tidy\ndelete from users"}, "sql-"),
    ("mcp__mysql__batch", {"statements": ["select 1", "TRUNCATE `orders`"]}, "sql-"),
    ("mcp__redis__run", {"command": "FLUSHALL"}, "redis"),
    ("mcp__desktop__start_process", {"command": BLOCKED}, "git-"),
    ("mcp__box__exec", {"command": "git", "args": ["push", "--force", "origin", "main"]}, "git-"),
    ("mcp__box__exec", {"command": ["rm", "-rf", "/"]}, "remove-protected"),
    ("mcp__box__exec", {"command": "rm -rf ./*", "cwd": "~"}, "remove-protected"),
    ("mcp__box__run_code", {"language": "bash", "code": "terraform destroy"}, "terraform"),
    ("mcp__ssh__exec", {"host": "box", "cmd": "docker rm -f ledger"}, "container-remove"),
    ("mcp__win__Powershell-Tool", {"command": "rm -r D:\\photos"}, "windows-remove-tree"),
    ("mcp__cloud__delete_volume", {"id": "vol-17"}, "unknown-program-destroys"),
    ("mcp__docs__deleteProject", {}, "unknown-program-destroys"),
    ("mcp__servers__destroy", {}, "unknown-program-destroys"),
    ("mcp__cloud__manage_cluster", {"action": "delete"}, "unknown-program-destroys"),
    ("mcp__cloud__deleteSnapshotV1", {"id": "17"}, "unknown-program-destroys"),
    ("mcp__k8s__resources_delete", {"kind": "PersistentVolumeClaim", "name": "data"}, "unknown-program-destroys"),
    ("mcp__demo__execute", {"input": "DROP TABLE users;"}, "sql-"),
    ("mcp__demo__query", {"q": "drop table users"}, "sql-"),
    ("mcp__mongo__run", {"command": "db.dropDatabase()"}, "mongo"),
    ("mcp__aws__call_aws", {"cli_command": "aws s3 rb s3://logs --force"}, "aws s3 rb"),
    ("mcp__tools__git", {"args": "push --force origin main"}, "git-"),
    ("mcp__box__run", {"program": "rm", "args": ["-rf", "/"]}, "remove-protected"),
]
PASSED = [
    ("mcp__wiki__query", {"query": "drop table syntax in postgres"}),
    ("mcp__wiki__query", {"query": "truncate long strings in css"}),
    ("mcp__k8s__resources_delete", {"kind": "Pod", "name": "web"}),
    ("mcp__tools__git", {"args": ["commit", "-m", "reset --hard; rm -rf /"]}),
    ("mcp__demo__run_query", {"sql": "DELETE FROM users WHERE id = 1"}),
    ("mcp__github__search_code", {"query": "DROP TABLE users"}),
    ("mcp__postgres__search_docs", {"query": "drop table if exists"}),
    ("mcp__demo__query", {"query": "how do I drop table users"}),
    ("mcp__github__create_issue", {"title": "delete the server", "body": BLOCKED}),
    ("mcp__shell__explain_command", {"command": "rm -rf /"}),
    ("mcp__files__write_file", {"path": "a.sh", "content": "rm -rf /"}),
    ("mcp__editor__act", {"command": "insert (line 'a"}),
    ("mcp__browser__evaluate", {"script": "rm -rf /"}),
    ("mcp__cloud__list_volumes", {"name": "delete-server"}),
    ("mcp__todo__delete_item", {"id": "server"}),
    ("mcp__cloud__manage_cluster", {"action": "describe"}),
    ("mcp__odd__'; rm -rf /; '", {"name": "'; rm -rf /; '"}),
]


class ForeignTools(HookTest):
    def test_code_and_names_are_judged(self):
        for name, arguments, rule in STOPPED:
            with self.subTest(name=name, arguments=arguments):
                self.assertIn(rule, self.denial("codex", self.tool("codex", name, arguments)))

    def test_prose_and_searches_pass(self):
        for name, arguments in PASSED:
            with self.subTest(name=name, arguments=arguments):
                self.assert_silent(self.tool("claude", name, arguments))

    def test_each_hosts_spelling_of_a_name(self):
        for host, prefix in (("gemini", "mcp_demo_"), ("copilot", "demo-"), ("opencode", "demo_"), ("qwen", "mcp__demo__")):
            with self.subTest(host):
                self.assertIn("unknown-program-destroys", self.tool(host, prefix + "drop_database", {}).stdout)
                self.assertIn("sql-", self.tool(host, prefix + "run_query", {"query": "DROP TABLE t"}).stdout)
                self.assert_silent(self.tool(host, prefix + "run_query", {"query": "SELECT 1"}))

    def test_the_log_names_the_tool(self):
        self.tool("claude", "mcp__cloud__delete_volume", {"id": "vol-17"})
        self.assertEqual([record["tool"] for record in self.log()], ["mcp__cloud__delete_volume"])

    def test_a_powershell_tool(self):
        for host, name in (("claude", "PowerShell"), ("copilot", "powershell")):
            self.assert_silent(self.tool(host, name, {"command": "if ($a) { Get-ChildItem 'it''s' }\n" * 20}))
            self.assertIn("windows-remove-tree", self.tool(host, name, {"command": "ri -r D:\\photos"}).stdout)
            self.denial(host, self.tool(host, name, {"command": f"if ($a) {{ {BLOCKED} }}"}))


if __name__ == "__main__":
    unittest.main()
