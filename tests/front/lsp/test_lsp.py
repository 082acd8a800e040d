"""The language server, over its pipes and under Neovim."""
import json
import subprocess
import unittest
from pathlib import Path

from harness import ARGVET, ProgramTest

PUSH = "git push --force origin topic"


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def at(line, character):
    return {"line": line, "character": character}


def span(line, start, end):
    return {"start": at(line, start), "end": at(line, end)}


class ServerTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.server = self.enterContext(subprocess.Popen([ARGVET, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                                         cwd=self.project, env=self.env))
        self.assertEqual(self.ask("shutdown")["error"]["code"], -32002)
        self.assertTrue(self.ask("initialize")["result"]["capabilities"]["hoverProvider"])
        self.uri = "untitled:none"

    def send(self, data):
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def receive(self):
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(length))

    def ask(self, method, **params):
        self.send(framed({"id": "r", "method": method, "params": params}))
        return self.receive()

    def about(self, method, **params):
        return self.ask(f"textDocument/{method}", textDocument={"uri": self.uri}, **params)["result"]

    def tell(self, method, document=None, **params):
        self.send(framed({"method": f"textDocument/{method}",
                          "params": {"textDocument": {"uri": self.uri, **(document or {})}, **params}}))
        return self.receive()["params"]

    def open(self, text, name="a.sh", language="sh"):
        self.uri = (self.project / name).as_uri()
        return self.tell("didOpen", {"languageId": language, "version": 1, "text": text})

    def test_diagnostics_follow_edits_in_utf16_and_crlf(self):
        [found] = self.open(f"ls\r\necho é😀; {PUSH}\r\n")["diagnostics"]
        self.assertEqual((found["code"], found["severity"], found["range"]), ("git-push-force", 1, span(1, 10, 10 + len(PUSH))))
        changed = self.tell("didChange", {"version": 2}, contentChanges=[{"range": span(1, 6, 8), "text": ""},
                                                                         {"range": span(0, 99, 99), "text": "\r\n"}])
        self.assertEqual((changed["version"], changed["diagnostics"][0]["range"]["start"]), (2, at(2, 8)))
        self.assertEqual(self.tell("didChange", contentChanges=[{"text": "ls"}])["diagnostics"], [])
        self.open(PUSH)
        self.assertEqual(self.tell("didClose")["diagnostics"], [])

    def test_the_kind_comes_from_the_name_or_the_editor(self):
        for name, language, text, count in [("x", "shellscript", PUSH, 1), ("x.py", "python", PUSH, 0),
                                            ("my notes.md", "", f"{PUSH}\n```sh\n{PUSH}\n```", 1)]:
            self.assertEqual(len(self.open(text, name, language)["diagnostics"]), count, name)

    def test_task_files_have_exact_ranges(self):
        for name, language, before, after in [("Makefile", "", "a:\r\n\t@", ""), ("x", "dockerfile", "FROM a\nRUN ", ""),
                                              ("package.json", "json", '{"scripts":\n{"😀": "\\"a\\"; ', '"}}'),
                                              (".github/workflows/a.yml", "yaml", "jobs: {a: {steps: [\n {run: ", "}]}}")]:
            [diagnostic] = self.open(before + PUSH + after, name, language)["diagnostics"]
            start = len(before.split("\n")[1].encode("utf-16-le")) // 2
            self.assertEqual(diagnostic["range"], span(1, start, start + len(PUSH)), name)

    def test_hover_expands_only_the_braces_that_bash_would(self):
        for line, words in [("touch f{a,b}{1..2}", "fa1 fa2 fb1 fb2"), ("x=$(ls d/{a,})", "d/a d/"), ("x=({a,b})", "a b"),
                            ("for n in {08..10}; do :; done", "08 09 10"), ("echo '{a,b}'", None), ("x={a,b}", None),
                            ("ls # {a,b}", None), ("[[ {a,b} ]]", None), ("echo ${x} {a}", None)]:
            self.open(f"fi\r\n{line}\r\n")
            hover = self.about("hover", position=at(1, line.index("{")))
            self.assertEqual(hover and " ".join(hover["contents"]["value"].split(":", 1)[1].split()), words, line)

    def test_hover_keeps_a_large_expansion_short(self):
        self.open("echo {1..5000}\necho {1..99999999}")
        self.assertRegex(self.about("hover", position=at(0, 7))["contents"]["value"], r"(?s)5,000 words.{,300}…\n +5000\Z")
        self.assertIn("brace-expansion-cap", self.about("hover", position=at(1, 7))["contents"]["value"])

    def test_a_fix_is_offered_on_its_line(self):
        self.open(f"ls\n{PUSH}\n")
        self.assertEqual(self.about("codeAction", range=span(0, 0, 0)), [])
        self.assertEqual(self.about("codeAction", range=span(1, 0, 0), context={"only": ["refactor"]}), [])
        [action] = self.about("codeAction", range=span(1, 0, 0))
        self.assertEqual(action["edit"]["changes"], {self.uri: [{"range": span(1, 9, 16), "newText": "--force-with-lease"}]})

    def test_saving_reads_the_configuration_again(self):
        self.open(PUSH)
        self.write(".argvet.json", {"schema_version": 1, "entries": {"git-push-force": {"tier": "warn"}}})
        self.assertEqual(self.tell("didSave")["diagnostics"][0]["severity"], 2)
        self.write(".argvet.json", "{")
        self.assertIn(".argvet.json", self.tell("didSave")["message"])
        self.assertEqual(self.receive()["params"]["diagnostics"][0]["severity"], 1)

    def test_a_bad_message_gets_an_error_and_the_session_goes_on(self):
        self.open("ls")
        hover = {"id": 1, "method": "textDocument/hover", "params": {"textDocument": {"uri": self.uri}, "position": at(-1, "x")}}
        for message, code in [(b"{", -32700), (b"[" * 100_000 + b"]" * 100_000, -32600), ({"id": [], "method": "x"}, -32600),
                              ({"id": 1, "method": "x"}, -32601), (hover, -32602)]:
            self.send(framed(message))
            self.assertEqual(self.receive()["error"]["code"], code)
        for byte in framed({"id": 2, "method": "shutdown"}):
            self.send(bytes([byte]))
        self.assertEqual(self.receive(), {"jsonrpc": "2.0", "id": 2, "result": None})
        self.send(framed({"method": "exit"}))
        self.assertEqual(self.server.wait(60), 0)


class StreamTest(ProgramTest):
    def test_a_hover_is_in_the_format_that_the_editor_takes(self):
        document = {"uri": "file:///a.sh", "text": PUSH}
        for formats, kind, start in [(["markdown", "plaintext"], "markdown", "**git-push-force** (block)"),
                                     (["plaintext"], "plaintext", "git-push-force (block)"), (None, "plaintext", "git")]:
            capabilities = {"textDocument": {"hover": {"contentFormat": formats}}}
            stream = [{"id": 1, "method": "initialize", "params": {"capabilities": capabilities}},
                      {"method": "textDocument/didOpen", "params": {"textDocument": document}},
                      {"id": 2, "method": "textDocument/hover", "params": {"textDocument": document, "position": at(0, 1)}}]
            last = self.argvet("lsp", stdin=b"".join(map(framed, stream))).stdout.split("\r\n\r\n")[-1]
            contents = json.loads(last)["result"]["contents"]
            self.assertEqual((contents["kind"], contents["value"][:len(start)]), (kind, start))

    def test_broken_framing_ends_the_server_with_the_cause(self):
        for data, cause in [(b"Length: 2\r\n\r\n{}", "no Content-Length"), (b"Content-Length: -1\r\n\r\n", "must be a number"),
                            (b"Content-Length: 99999999999\r\n\r\n", "up to"), (b"x" * 9000, "does not end")]:
            done = self.argvet("lsp", stdin=data)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)

    def test_neovim_shows_explains_and_fixes_what_is_typed(self):
        script = self.write("a.sh", "rm -rf /\r\ntouch 😀{a,b}\r\n")
        subprocess.run(["nvim", "--headless", "--clean", "-n", script, "-S", Path(__file__).with_name("drive.lua")],
                       cwd=self.project, env=self.env | {"ARGVET": ARGVET}, stdin=subprocess.DEVNULL, capture_output=True,
                       timeout=120, check=True)
        seen = json.loads((self.project / "seen.json").read_text(encoding="utf-8"))
        self.assertIsNone(seen.get("problem"))
        self.assertEqual(seen["underlined"], PUSH)
        self.assertIn(self.check(PUSH)["findings"][0]["why"][-30:], seen["why"])
        self.assertIn("😀a\n    😀b", seen["braces"])
        self.assertEqual(script.read_bytes().decode(), "rm -rf /\r\ntouch 😀{a,b}; git push --force-with-lease origin topic\r\n")


if __name__ == "__main__":
    unittest.main()
