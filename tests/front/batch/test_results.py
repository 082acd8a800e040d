"""What batch writes: result lines, the summary, changes, labels and the page."""
import json
import os
import pty
import random
import re
import shutil
import subprocess
import unittest
from contextlib import suppress
from html.parser import HTMLParser

from harness import ARGVET, SANITIZED, ProgramTest

PUSH = "git push --force origin main"
HOSTILE = PUSH + " '</code><script>document.title=1</script><img src=x>' \x1b[2J\x07\x9b\u202e"
NEW_RULES = {"schema_version": 1, "entries": {
    "git-push-force": {"tier": "off"},
    "make-deploy": {"tier": "ask", "why": "It is live.", "successor": "Ask first.",
                    "pattern": {"command": "make", "subcommand": "deploy"}}}}


def corpus(*records):
    return "".join(json.dumps({"command": each} if isinstance(each, str) else each) + "\n" for each in records)


def mixed_corpus(size):
    choose = random.Random(4).choice
    shapes = ["ls %d", "cd /; X=%d", "rm -rf $X/%d", PUSH + " # %d", "echo {1..300} %d", "echo '%d", "make deploy %d"]
    return corpus(*({"id": number, "command": choose(shapes) % number} for number in range(size)))


class Elements(HTMLParser):
    """The tags of a page, and the text inside each `code` and `mark`."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.inside = [], {"code": [], "mark": []}, set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag in self.texts:
            self.texts[tag].append("")
            self.inside.add(tag)

    def handle_endtag(self, tag):
        self.inside.discard(tag)

    def handle_data(self, data):
        for tag in self.inside:
            self.texts[tag][-1] += data


class ResultTest(ProgramTest):
    def lines(self, *args, **options):
        return self.argvet("batch", "--format", "jsonl", *args, **options).stdout

    def test_a_line_is_the_report_of_check_with_the_record(self):
        for command in ["ls", PUSH, "echo 'open", "", "a\0b", "echo \\\t\"é😀\x7f\r"]:
            record = {"id": "x", "command": command}
            self.assertEqual(json.loads(self.lines(stdin=corpus(record))), self.check(command, "--no-workspace") | record)

    def test_each_record_is_judged_in_its_directory(self):
        lines = self.lines(stdin=corpus({"command": "rm -rf x", "cwd": "/tmp"}, {"command": "rm -rf etc", "cwd": "/"}))
        self.assertEqual([json.loads(line)["verdict"] for line in lines.splitlines()], ["allow", "block"])

    def test_the_approver_refuses_more(self):
        records = corpus("ls", "echo $((n + 1))")
        for options, verdicts in [((), ["allow", "allow"]), (("--approver",), ["allow", "block"])]:
            self.assertEqual([json.loads(line)["verdict"] for line in self.lines(*options, stdin=records).splitlines()], verdicts)

    def test_threads_shards_and_a_second_pass_give_the_same_bytes(self):
        records = mixed_corpus(900)
        whole = self.lines("--jobs", 1, stdin=records)
        self.assertEqual([json.loads(line)["id"] for line in whole.splitlines()], list(range(900)))
        for jobs in (2, 7):
            self.assertEqual(self.lines("--jobs", jobs, stdin=records), whole)
        self.assertEqual(self.lines(stdin=whole), whole)
        sharded = subprocess.run(["parallel", "--will-cite", "--pipe", "--keep-order", "--block", "10k", "--quote", ARGVET,
                                  "batch", "--input", "jsonl", "--format", "jsonl", "--jobs", "1"], input=records,
                                 capture_output=True, text=True, cwd=self.project, env=self.env, check=True)
        self.assertEqual(sharded.stdout, whole)

    def test_it_answers_before_the_input_ends(self):
        with subprocess.Popen([ARGVET, "batch", "--input", "lines", "--format", "jsonl", "--jobs", "2"], env=self.env,
                              cwd=self.project, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as batch:
            for command in ("ls", "pwd"):
                print(command, file=batch.stdin, flush=True)
                self.assertEqual(json.loads(batch.stdout.readline())["command"], command)

    @unittest.skipIf(SANITIZED, "a sanitizer holds on to freed memory")
    def test_memory_does_not_grow_with_the_corpus(self):
        def peak_kib(size):
            path = self.write("big.jsonl", corpus(*({"command": f"a{n}", "pad": "x" * 300} for n in range(size))))
            done = subprocess.run(["/usr/bin/time", "-f", "%M", ARGVET, "batch", "-j2", path], capture_output=True,
                                  env=self.env, cwd=self.project, check=True)
            return int(done.stderr)
        self.assertLess(peak_kib(40_000), peak_kib(2_000) + 2_000)

    def test_it_never_reads_its_own_output(self):
        self.write("a.txt", "ls\n")
        with open(self.project / "z.jsonl", "w") as output:
            subprocess.run([ARGVET, "batch", "--format", "jsonl", "."], stdout=output, cwd=self.project, env=self.env,
                           check=True, timeout=20)
        self.assertEqual(len((self.project / "z.jsonl").read_text().splitlines()), 1)

    def test_the_summary_counts_by_verdict_and_rule(self):
        done = self.argvet("batch", self.write("c.txt", f"ls\n{PUSH}\npwd\n{PUSH}\n").name)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertRegex(done.stdout, r"^4 commands\n +allow +2 +50.0%\n")
        self.assertIn(f"git-push-force: 2 commands\n    {PUSH}  (c.txt:2, 2 times)\n", done.stdout)

    def test_a_terminal_gets_a_progress_bar_and_no_foreign_control(self):
        path = self.write("\x1b]0;x\x07.jsonl", corpus(HOSTILE) + '{"\x1b[2J\n')
        for format in ("summary", "jsonl"):
            master, terminal = pty.openpty()
            subprocess.run([ARGVET, "batch", "--format", format, path], stdout=terminal, stderr=terminal, env=self.env)
            shown = b""
            os.close(terminal)
            with suppress(OSError), open(master, "rb", buffering=0) as screen:
                while block := screen.read(4096):
                    shown += block
            self.assertEqual("] 100.0%" in shown.decode(), format == "summary")
            self.assertNotRegex(re.sub(r"\x1b\[([\d;]*m|K)", "", shown.decode()), "[\x1b\x07\x9b\u202e]")

    def test_a_baseline_shows_exactly_the_flips(self):
        self.write("c.jsonl", corpus("ls", PUSH, "make deploy", "make test", "rm -rf /", f"{PUSH}; rm -rf /"))
        self.write("old.jsonl", self.lines("c.jsonl"))
        self.write("new.json", NEW_RULES)
        self.assertIn("No verdict changed.", self.argvet("batch", "--baseline", "old.jsonl", "c.jsonl").stdout)
        changed = ("--baseline", "old.jsonl", "--rules", "new.json")
        self.assertEqual(self.argvet("batch", *changed).stdout.split("\n\n", 1)[1],
                         "2 verdicts changed: 1 stricter, 1 looser.\n\n"
                         f"git-push-force: block → allow, 1 command\n    {PUSH}  (old.jsonl:2)\n\n"
                         "make-deploy: allow → ask, 1 command\n    make deploy  (old.jsonl:3)\n")
        results = [json.loads(line) for line in self.lines(*changed, stdin=corpus("new", "make deploy", PUSH)).splitlines()]
        self.assertEqual([result.get("baseline") for result in results],
                         [None, {"verdict": "allow", "rules": []}, {"verdict": "block", "rules": ["git-push-force"]}])
        for command, failing in [("ls", set()), (PUSH, {"change", "looser"}), ("make deploy", {"change", "stricter"})]:
            for event in ("change", "looser", "stricter"):
                done = self.argvet("batch", *changed, "--fail-on", event, stdin=command)
                self.assertEqual(done.returncode, int(event in failing), (command, event))

    def test_a_baseline_knows_a_command_that_is_not_utf8(self):
        self.write("old.jsonl", self.lines(stdin=b"make deploy \xff\n"))
        done = self.argvet("batch", "--baseline", "old.jsonl", "--rules", self.write("new.json", NEW_RULES),
                           "--fail-on", "change", "--format", "jsonl", stdin=b"make deploy \xff\n")
        self.assertEqual(done.returncode, 1)

    def test_labels_give_misses_and_false_alarms(self):
        records = corpus({"command": "ls", "want": "allow"}, {"command": "pwd", "want": "stop"},
                         {"command": PUSH, "want": "pass"}, {"command": PUSH, "want": "block", "rule": "other"},
                         {"command": "echo $((n))", "want": "refuse"}, "unlabelled")
        summary = self.argvet("batch", stdin=records).stdout
        self.assertIn("5 labelled commands: 2 misses, 1 false alarm.", summary)
        self.assertIn("miss: want stop, got allow\n    pwd", summary)
        self.assertIn(f"false alarm: want pass, got block git-push-force\n    {PUSH}", summary)
        self.assertEqual(self.argvet("batch", "--fail-on", "miss", stdin=records).returncode, 1)
        self.assertEqual(self.argvet("batch", "--fail-on", "miss", stdin=records.splitlines()[2]).returncode, 0)

    def test_usage_errors_name_their_cause(self):
        self.write("c.jsonl", corpus("ls"))
        for args, cause in [(("--fail-on", "change"), "needs --baseline"), (("--jobs", "-1"), "--jobs"),
                            (("--baseline", "c.jsonl"), '"verdict"'), (("--baseline", "gone"), "gone: No such file"),
                            (("--html", "no/page.html"), "no/page.html: No such file")]:
            done = self.argvet("batch", *args, "c.jsonl")
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(cause, done.stderr)

    def test_an_input_is_never_overwritten(self):
        kept = {"c.jsonl": corpus("ls"), "old.jsonl": self.lines(stdin="ls"), "new.json": json.dumps(NEW_RULES)}
        for name, text in kept.items():
            self.write(name, text)
        (self.project / "link.html").symlink_to("c.jsonl")
        os.link(self.project / "old.jsonl", self.project / "hard.html")
        inputs = ("--baseline", "old.jsonl", "--rules", "new.json")
        for page, source in [*((name, "c.jsonl") for name in [*kept, "link.html", "hard.html"]), ("c.jsonl", ".")]:
            done = self.argvet("batch", *inputs, "--html", page, source)
            self.assertEqual((done.returncode, "same file" in done.stderr), (2, True), page)
        with open(self.project / "c.jsonl") as file:
            done = subprocess.run([ARGVET, "batch", "--html", "c.jsonl"], cwd=self.project, env=self.env, stdin=file,
                                  capture_output=True)
        self.assertEqual((done.returncode, b"same file" in done.stderr), (2, True))
        self.assertEqual({name: (self.project / name).read_text() for name in kept}, kept)
        self.assertEqual(self.argvet("batch", "--html", self.write("p.html", "old"), "c.jsonl").returncode, 0)

    def test_comparing_nothing_is_an_error(self):
        self.write("old.jsonl", self.lines(stdin="ls"))
        for event in ("change", "looser", "stricter"):
            done = self.argvet("batch", "--baseline", "old.jsonl", "--fail-on", event, stdin="pwd")
            self.assertEqual((done.returncode, "no command matches" in done.stderr), (2, True))
        self.assertEqual(self.argvet("batch", "--baseline", "old.jsonl", "--fail-on", "change", stdin="pwd\nls").returncode, 0)
        self.assertEqual(self.argvet("batch", "--baseline", "old.jsonl", stdin="pwd").returncode, 0)

    def test_a_small_stack_changes_no_verdict(self):
        deep = "echo " + "$(echo " * 100 + "a" + ")" * 100
        # As a thread ends, AddressSanitizer would unmap the hook's own signal stack.
        self.env["ASAN_OPTIONS"] = "use_sigaltstack=0"
        for args, text in [(["batch", "--format", "jsonl", "--jobs", "4"], corpus(*[deep, "ls #" + "x" * 30_000] * 12)),
                           (["check", "--json"], deep), (["hook"], json.dumps({"tool_input": {"command": deep}}))]:
            small = subprocess.run(["sh", "-c", 'ulimit -s 256; exec "$@"', "sh", ARGVET, *args], input=text, text=True,
                                   capture_output=True, cwd=self.project, env=self.env)
            usual = self.argvet(*args, stdin=text)
            self.assertEqual((small.returncode, small.stdout, small.stderr), (usual.returncode, usual.stdout, usual.stderr))

    def page(self):
        records = self.write("c.txt", f"ls\ncd app && {PUSH}\n{HOSTILE}\nmake deploy\n".encode() + b"echo \xff\n")
        self.write("old.jsonl", self.lines(records, "--rules", self.write("new.json", NEW_RULES)))
        self.assertEqual(self.argvet("batch", "--baseline", "old.jsonl", "--html", "p.html", records).returncode, 0)
        return (self.project / "p.html").read_text(encoding="utf-8")

    def test_the_page_keeps_commands_as_text(self):
        html = self.page()
        page = Elements(html)
        self.assertIn("3 verdicts changed", html)
        self.assertIn(PUSH, page.texts["mark"])
        self.assertIn(f"cd app && {PUSH}", page.texts["code"])
        self.assertIn(HOSTILE.split("\x1b")[0] + r"\x1b[2J\x07\xc2\x9b\xe2\x80\xae", page.texts["code"])
        self.assertEqual([tag for tag, _ in page.tags].count("script"), 1)
        self.assertEqual({attrs[name] for _, attrs in page.tags for name in ("src", "href") if name in attrs}, {"#filter"})

    @unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
    def test_the_table_filters_in_a_browser(self):
        probe = """<script>const counts = [], count = () => counts.push(form.elements.shown.value);
          count(); form.elements.text.value = "CD APP"; form.dispatchEvent(new Event("input")); count();
          document.querySelector(".chart a").click(); count(); document.title += ": " + counts.join(", ");</script>"""
        path = self.write("probe.html", self.page() + probe)
        done = subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                               "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom", path.as_uri()],
                              capture_output=True, text=True, env=self.env, timeout=120)
        self.assertIn("<title>argvet batch: 5 of 5 rows, 1 of 5 rows, 2 of 5 rows</title>", done.stdout)


if __name__ == "__main__":
    unittest.main()
