"""What batch reads: each format gives the same commands, however the file was saved."""
import gzip
import json
import unittest

from harness import ProgramTest

PUSH = "git push --force origin main"
TWO_LINES = "echo 'é\n😀'"


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def claude(command, call="toolu_1"):
    def said(*content):
        return {"parentUuid": None, "type": "assistant", "cwd": "/srv/a", "message": {"content": content}}
    return json_lines(
        {"type": "queue-operation", "content": "run a command"},
        said({"type": "text", "text": "rm -rf /"}, {"type": "tool_use", "id": "t0", "name": "Skill", "input": {"command": "x"}},
             {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}),
        {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": call, "content": "command"}]}})


def codex_request(command, call, **arguments):
    return {"type": "response_item", "payload": {"type": "function_call", "name": "exec_command", "call_id": call,
                                                 "arguments": json.dumps({"cmd": command, **arguments})}}


def codex_run(command, call, cwd="file:///srv/a"):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": {
        "type": "CommandExecution", "id": call, "command": ["/usr/bin/bash", "-lc", command], "cwd": cwd}}}


def codex(*lines):
    return json_lines({"type": "session_meta", "payload": {"cwd": "/srv/a"}}, *lines)


def gemini(command):
    def message(text, status):
        return {"id": "m1", "type": "gemini", "toolCalls": [
            {"id": "g1", "name": "run_shell_command", "args": {"command": text, "dir_path": "sub"}, "status": status}]}
    return json_lines({"sessionId": "s", "projectHash": "h"}, message("draft", "scheduled"),
                      {"$set": {"messages": [message("draft", "scheduled")]}}, message(command, "success"))


def copilot(command):
    return json_lines({"type": "session.start", "data": {"context": {"cwd": "/srv/a"}}},
                      {"type": "tool.execution_start", "data": {"toolName": "edit", "arguments": {"command": "view"}}},
                      {"type": "tool.execution_start",
                       "data": {"toolName": "bash", "toolCallId": "c1", "arguments": {"command": command}}})


def qwen(command):
    return json_lines({"type": "assistant", "cwd": "/srv/a", "message": {"parts": [{"text": "hm"}, {"functionCall": {
        "id": "q1", "name": "run_shell_command", "args": {"command": command, "directory": "/srv/b"}}}]}})


class InputTest(ProgramTest):
    def results(self, *args, status=0, **options):
        done = self.argvet("batch", "--format", "jsonl", *args, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        self.errors = done.stderr.splitlines()
        return [json.loads(line) for line in done.stdout.splitlines()]

    def commands(self, *args, **options):
        return [result["command"] for result in self.results(*args, **options)]

    def calls(self, *args):
        return [(result["id"], result["command"], result.get("cwd")) for result in self.results(*args)]

    def test_each_format_is_told_from_its_content_however_it_is_saved(self):
        formats = {
            "jsonl": (json_lines({"command": PUSH}, {"command": TWO_LINES}), [PUSH, TWO_LINES]),
            "lines": (f"{{ ls; }}\n[ -f a ]\n{PUSH}\n", ["{ ls; }", "[ -f a ]", PUSH]),
            "bash": (f"ls\npwd\n#1700000000\n{PUSH}\n#1700000001\n{TWO_LINES}\n", ["ls", "pwd", PUSH, TWO_LINES]),
            "zsh": (f": 1700000000:0;{PUSH}\n: 1700000001:12;a;\\\nb\n", [PUSH, "a;\nb"]),
            "transcript": (claude(PUSH), [PUSH]),
        }
        for name, (text, commands) in formats.items():
            for saved in (text, text.rstrip("\n"), "\ufeff" + text, text.replace("\n", "\r\n"), f"\n \n{text}\n\n"):
                with self.subTest(name, saved=saved):
                    self.assertEqual(self.commands(stdin=saved), commands)

    def test_nul_separated_commands_may_hold_lines(self):
        self.assertEqual(self.commands(stdin=f"{TWO_LINES}\0\0{PUSH}"), [TWO_LINES, PUSH])

    def test_stray_blanks_in_bash_history(self):
        done = self.argvet("batch", "--format", "jsonl", stdin="#1700000000 \nls\n  \n#1700000001\npwd\n")
        self.assertEqual([json.loads(line)["command"] for line in done.stdout.splitlines()], ["ls", "pwd"])

    def test_zsh_history_is_unmetafied(self):
        self.assertEqual(self.commands(self.write(".zsh_history", b"echo \xe2\x83\xa6\x83\xb2\\\nls\n")), ["echo →\nls"])

    def test_the_format_can_be_named(self):
        self.assertEqual(self.commands("--input", "lines", stdin='{"command": "ls"}'), ['{"command": "ls"}'])

    def test_ids_keep_their_type(self):
        ids = ["a\"b", 7, -1, 2.5, 10**30]
        results = self.results(stdin=json_lines(*({"id": each, "command": "ls"} for each in ids)))
        self.assertEqual([result["id"] for result in results], ids)

    def test_a_broken_record_is_named_and_the_run_goes_on(self):
        broken = {"not json": "broken JSON", '{"command": "cut': "broken JSON", "[1]": "not a JSON object",
                  '{"cmd": "ls"}': 'no "command"', '{"command": ["ls"]}': '"command" must be a string',
                  '{"command": null}': '"command" must be a string', '{"command": "ls"}\0{}': "broken JSON",
                  '{"command": "ls", "want": "fine"}': '"want" is "fine"', '{"a":' * 100_000: "broken JSON",
                  '{"command": "ls"} {}': "broken JSON", '{"command": "ls",}': "broken JSON", "7": "not a JSON object"}
        self.write("c.jsonl", "".join(f'{line}\n{{"command": "ls"}}\n' for line in broken))
        self.assertEqual(self.commands("c.jsonl", "gone.jsonl", status=2), ["ls"] * len(broken))
        for index, cause in enumerate(broken.values()):
            self.assertIn(f"c.jsonl:{2 * index + 1}: {cause}", self.errors[index])
        self.assertIn("gone.jsonl: No such file", self.errors[-1])

    def test_a_command_that_is_not_utf8_is_still_judged(self):
        self.assertEqual(self.commands(stdin=b'{"command": "ls \xff"}\n{"command": "ls \\udc80"}\n'), ["ls \ufffd"] * 2)

    def test_a_line_that_ends_within_a_character_is_broken(self):
        lines = b"".join(b'{"command": "ls ' + b"a" * size + lead + b"\n" for size in range(9) for lead in (b"\xe2", b"\xf0"))
        self.assertEqual(self.commands(stdin=b'{"command": "ls"}\n' + lines, status=2), ["ls"])
        self.assertEqual(sum("broken JSON" in error for error in self.errors), 18)

    def test_half_a_surrogate_pair_is_replaced_and_a_whole_one_is_kept(self):
        escapes = {r"\ud83d\ude00": "😀", r"\ud83d": "\ufffd", r"\ud83dx": "\ufffdx", r"\ude00\ud83d": "\ufffd" * 2}
        self.assertEqual(self.commands(stdin="".join(f'{{"command": "ls {text}"}}\n' for text in escapes)),
                         [f"ls {text}" for text in escapes.values()])

    def test_every_character_comes_back_from_either_spelling(self):
        text = "".join(map(chr, [*range(0x900), 0xd7ff, 0xe000, 0xffff, 0x10000, 0x1f600, 0x10ffff]))
        lines = "".join(json.dumps({"command": text}, ensure_ascii=escaped) + "\n" for escaped in (False, True))
        self.assertEqual(self.commands(stdin=lines), [text] * 2)

    def test_what_follows_a_broken_character_comes_back(self):
        self.assertEqual(self.commands("--input", "lines", stdin=b'ls \xc3\xa9\xe2\x82"\xc3\xa9\xff'), ['ls é\ufffd"é\ufffd'])

    def test_an_endless_line_is_skipped(self):
        self.assertEqual(self.commands(stdin=b"ls\n" + b"a" * (33 << 20) + b"\npwd\n", status=2), ["ls", "pwd"])
        self.assertIn(":2: longer than 32 MiB", self.errors[0])

    def test_a_file_of_another_kind_is_refused_by_name(self):
        for data, cause in [("ls\n".encode("utf-16"), "UTF-16"), (gzip.compress(b"ls\n"), "compressed"),
                            (b"ls\rpwd\r", "CR alone"),
                            (json.dumps([{"command": "ls"}], indent=1), "one JSON document")]:
            self.assertEqual(self.commands(stdin=data, status=2), [])
            self.assertIn(cause, self.errors[0])

    def test_a_folder_is_read_in_name_order(self):
        for path, text in {"b.txt": "two", "a/z.jsonl": '{"command": "one"}', "notes.md": "no", ".git/x.txt": "no"}.items():
            self.write(path, text)
        self.assertEqual(self.commands("."), ["one", "two"])

    def test_codex_commands_count_once_whether_they_ran_or_not(self):
        code = """await tools.exec_command({cmd: 'echo \\'a\\' "b"', workdir: "/w"}); tools.exec_command({"cmd":`rm ${x}`});
                  tools.exec_command({cmd: "rm " + y})"""
        path = self.write("r.jsonl", codex(
            codex_request("ls", "c1", workdir="sub"), codex_run("ls", "c1"), codex_request(PUSH, "c2"),
            {"type": "response_item", "payload": {"type": "custom_tool_call", "name": "exec", "call_id": "c3", "input": code}},
            codex_run("echo 'a' \"b\"", "exec-1"), codex_run("rm x", "exec-2", "file:///srv/my%20app")))
        self.assertEqual(self.calls(path), [("c1", "ls", "/srv/a/sub"), ("c2", PUSH, "/srv/a"),
                                            ("c3", "echo 'a' \"b\"", "/w"), ("exec-2", "rm x", "/srv/my app")])

    def test_a_cut_transcript_line_is_reported(self):
        self.write("t.jsonl", claude("one") + '{"type": "user", "mess\n' + claude("two"))
        self.assertEqual(self.commands("t.jsonl", status=2), ["one", "two"])
        self.assertIn("t.jsonl:4: broken JSON", self.errors[0])

    def test_history_finds_every_host(self):
        self.assertEqual(self.commands("--history", status=2), [])
        self.assertIn("no transcripts in", self.errors[0])
        for path, text in {".claude/projects/-work-a/s.jsonl": claude("a"),
                           ".claude/history.jsonl": json_lines({"command": "no"}),
                           ".codex/sessions/2026/12/25/rollout-1.jsonl": codex(codex_request("b", "x1")),
                           ".gemini/tmp/a/chats/session-1.jsonl": gemini("c"), ".gemini/tmp/a/.project_root": "/srv/a\n",
                           ".copilot/session-state/s/events.jsonl": copilot("d"),
                           ".qwen/projects/-work-a/chats/s.jsonl": qwen("e")}.items():
            self.write(self.home / path, text)
        calls = [("toolu_1", "a", "/srv/a"), ("x1", "b", "/srv/a"), ("g1", "c", "/srv/a/sub"),
                 ("c1", "d", "/srv/a"), ("q1", "e", "/srv/b")]
        self.assertEqual(self.calls("--history"), calls)
        folders = [self.home / name for name in (".claude/projects", ".codex", ".gemini", ".copilot", ".qwen")]
        self.assertEqual(self.calls(*folders), calls)

    def test_history_follows_the_hosts_variables_and_reads_archives(self):
        for path, text in {"a/projects/p/s.jsonl": claude("a"), "b/archived_sessions/rollout-1.jsonl": codex(codex_request("b", "x")),
                           "c/.gemini/tmp/p/chats/s.jsonl": gemini("c"), "d/session-state/s/events.jsonl": copilot("d"),
                           "e/projects/p/chats/s.jsonl": qwen("e"), "f/projects/p/chats/s.jsonl": qwen("f")}.items():
            self.write(path, text)
        names = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "QWEN_HOME")
        self.env |= {name: str(self.project / folder) for name, folder in zip(names, "abcde")}
        self.assertEqual(self.commands("--history"), list("abcde"))
        self.assertEqual(self.commands("--history", env={"QWEN_RUNTIME_DIR": str(self.project / "f")}), list("abcdf"))

    def test_a_repeated_call_counts_once_and_a_repeated_command_each_time(self):
        self.write("../.claude/projects/p/1.jsonl", claude("ls", "t1") * 2 + claude("ls", "t2"))
        self.write("../.claude/projects/p/2.jsonl", claude("ls", "t1") + claude("pwd", "t2"))
        self.assertEqual(self.commands("--history"), ["ls", "ls", "pwd"])

    def test_a_transcript_that_cannot_be_read_gets_one_line(self):
        self.write("../.claude/projects/p/1.jsonl", "junk\n" * 20_000 + claude("ls"))
        self.write("../.claude/projects/p/2.jsonl", claude("pwd").encode("utf-16"))
        self.write("../.codex/sessions/rollout-1.jsonl.zst", b"\x28\xb5\x2f\xfd\n\0\n")
        self.assertEqual(self.commands("--history", status=2), ["ls"])
        self.assertEqual(len(self.errors), 3)
        for error, cause in zip(self.errors, ("(and 19,999 more lines)", "UTF-16", "compressed")):
            self.assertIn(cause, error)

    def test_it_reads_the_log_of_the_hook(self):
        self.argvet("hook", stdin=json.dumps({"tool_input": {"command": PUSH}, "cwd": str(self.project)}))
        [result] = self.results(self.home / ".local/state/argvet/log.jsonl")
        self.assertEqual((result["command"], result["cwd"]), (PUSH, str(self.project)))


if __name__ == "__main__":
    unittest.main()
