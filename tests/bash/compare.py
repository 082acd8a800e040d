"""Compares argvet's reading with real bash's. docs/contributing/testing.md describes the method.

    compare.py programs|braces|mutations|stateful COUNT [--first SEED]
    compare.py corpus FILE.jsonl
"""
import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import programs
import stateful
from harness import ARGVET

BASH = shutil.which("bash")
CHUNK = 1000

# A made-up program is a function that records its argv, so that most programs need no process at all. A record is one
# line, which bash writes at once, so the stages of a pipeline do not mix theirs.
RECORDER = r"""%s() { local IFS=$'\37'; set -- "$FUNCNAME" "$@"; set -- "$*"; echo "${1//$'\n'/$'\36'}" >&9; }""" + "\n"
DRIVER = r"""
exec 9>>records
start() { echo $'\35' >&9; program=$1; unset %s; IFS=$' \t\n'; }
""" % programs.VARIABLES
# Options and traps would reach into a function, so for programs that set them a made-up program is an alias.
ALIAS_RECORDER = r"""alias %s="printf >&9 '%%s\37' $'\36'%s" """ + "\n"


class Scratch:
    """An empty folder, which is also the home directory, and an environment in which no program can be found."""

    def __init__(self):
        self.folder = tempfile.TemporaryDirectory(prefix="argvet-bash-")
        self.path = Path(self.folder.name).resolve()
        (self.path / "empty").mkdir()
        # A busy machine must not make argvet give up.
        (self.path / ".config/argvet").mkdir(parents=True)
        (self.path / ".config/argvet/config.json").write_text('{"schema_version": 1, "limits": {"deadline_ms": 600000}}')
        self.errors = b""
        self.env = {"HOME": str(self.path), "PATH": str(self.path / "empty"), "LC_ALL": "C.UTF-8"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.folder.cleanup()

    def start(self, argv, stdin=b""):
        return subprocess.run(argv, input=stdin, cwd=self.path, env=self.env, capture_output=True, timeout=600)

    def run_in_bash(self, texts):
        """For each generated program, the set of argv that made-up programs got; None if bash died on it."""
        script = "".join(RECORDER % name for name in programs.MADE_UP) + DRIVER
        for text in [*texts, ""]:
            script += "start '" + text.replace("'", "'\\''") + "'; set --; eval \"$program\"\n"
        (self.path / "script").write_bytes(script.encode())
        (self.path / "records").write_bytes(b"")
        self.errors = self.start([BASH, "--norc", "-f", "-O", "extglob", "script"]).stderr
        finished = (self.path / "records").read_bytes().decode(errors="replace").split("\35\n")[1:-1]
        runs = [{tuple(line.replace("\36", "\n").split("\37")) for line in run.split("\n")[:-1]} for run in finished]
        if len(runs) == len(texts):
            return runs
        rest = texts[len(runs) + 1:]
        return [*runs, None, *(self.run_in_bash(rest) if rest else [])]

    def run_in_subshells(self, texts):
        """The same for programs that change the shell, each in a subshell."""
        script = "shopt -s expand_aliases; exec 9>records\n" + "".join(ALIAS_RECORDER % (n, n) for n in programs.MADE_UP[:5])
        script += "".join(f"echo -n $'\\35' >&9; (eval {shlex.quote(text)})\n" for text in texts)
        (self.path / "script").write_bytes(script.encode())
        self.start([BASH, "--norc", "-f", "script"])
        runs = (self.path / "records").read_bytes().decode(errors="replace").split("\35")[1:]
        if len(runs) != len(texts):
            raise RuntimeError(f"bash ran {len(runs)} of {len(texts)} programs")
        return [{tuple(record.split("\37")[:-1]) for record in run.split("\36")[1:]} for run in runs]

    def run_alone(self, text):
        """The same in a bash of its own; also None if bash complains, since then not every command has run."""
        ran, = self.run_in_bash([text])
        return None if b"script: " in self.errors else ran

    def bash_accepts(self, text):
        """Runs nothing. Bash reports an error within `[[ ]]` without failing."""
        done = self.start([BASH, "--norc", "-n", "-O", "extglob"], text.encode())
        complaints = [line for line in done.stderr.split(b"\n") if line.startswith(BASH.encode())]
        return done.returncode == 0 and all(b"warning: " in line for line in complaints)

    def reports(self, texts, *options):
        lines = "".join(json.dumps({"command": text}) + "\n" for text in texts)
        done = self.start([ARGVET, "batch", "--format", "jsonl", "--jobs", "1", *options], lines.encode())
        reports = [json.loads(line) for line in done.stdout.split(b"\n")[:-1]]
        if len(reports) != len(texts):
            raise RuntimeError(f"argvet answered {len(reports)} of {len(texts)} commands: {done.stderr[-2000:]}")
        return reports


def is_unparsable(report):
    return any(finding["rule"] == "command-unparsable" for finding in report["findings"])


def made_up_commands(report):
    return {tuple(found["argv"]) for found in report["commands"] if found["argv"] and found["argv"][0] in programs.MADE_UP}


def differences(texts, counts):
    """A description of each generated program for which argvet finds other argv than bash runs."""
    with Scratch() as scratch:
        for text, ran, report in zip(texts, scratch.run_in_bash(texts), scratch.reports(texts, "--explain")):
            found = made_up_commands(report)
            if found != ran:
                ran = scratch.run_alone(text)
            if ran is None:
                counts["set aside because bash failed"] += 1
                continue
            counts.update(programs=1, argv=len(ran))
            if found != ran:
                refusals = [finding["why"] for finding in report["findings"] if not finding["argv"]]
                yield f"{text!r}\n  only bash: {sorted(ran - found)}\n  only argvet: {sorted(found - ran)} {refusals or ''}"


def covers(listed, argv):
    """Whether the two are the same, if a word with an unknown part may stand for any number of words."""
    unknown = [at for at, word in enumerate(listed) if "$" in word]
    if not unknown:
        return listed == argv
    before, after = listed[:unknown[0]], listed[unknown[-1] + 1:]
    return len(before) + len(after) <= len(argv) and argv[:len(before)] == before and argv[len(argv) - len(after):] == after


def uncovered(texts, counts):
    """A description of each generated program in which bash runs an argv that none of argvet's covers."""
    with Scratch() as scratch:
        for text, ran, report in zip(texts, scratch.run_in_subshells(texts), scratch.reports(texts, "--explain")):
            found = made_up_commands(report)
            counts.update({"programs": 1, "argv": len(ran), "argv listed exactly": len(ran & found)})
            missed = sorted(argv for argv in ran - found if not any(covers(listed, argv) for listed in found))
            if missed:
                yield f"{text!r}\n  uncovered: {missed}\n  argvet: {sorted(f for f in found if f[0] == missed[0][0])}"


def refusals(texts, counts):
    """A description of each text that `bash -n` accepts and argvet calls unparsable. Nothing is run."""
    with Scratch() as scratch:
        for text, report in zip(texts, scratch.reports(texts)):
            accepted, refused = scratch.bash_accepts(text), is_unparsable(report)
            counts[f"bash {'accepts' if accepted else 'refuses'}, argvet {'refuses' if refused else 'accepts'}"] += 1
            if accepted and refused:
                yield f"{text!r}\n  {report['findings'][0]['why']}"


KINDS = {"programs": (programs.program, differences), "braces": (programs.brace_command, differences),
         "mutations": (programs.mutated_program, refusals), "stateful": (stateful.program, uncovered)}


def compare(kind, seeds, counts):
    generate, check = KINDS[kind]
    for start in range(0, len(seeds), CHUNK):
        yield from check([generate(seed) for seed in seeds[start:start + CHUNK]], counts)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("kind", choices=[*KINDS, "corpus"])
    parser.add_argument("input")
    parser.add_argument("--first", type=int, default=0)
    options, counts = parser.parse_args(), Counter()
    if options.kind == "corpus":
        with open(options.input, encoding="utf-8-sig", newline="\n") as lines:
            found = refusals([json.loads(line)["command"] for line in lines if line.strip()], counts)
    else:
        found = compare(options.kind, range(options.first, options.first + int(options.input)), counts)
    counts["differences"] = 0
    for description in found:
        counts["differences"] += 1
        print(description, flush=True)
    print("; ".join(f"{name}: {count:,}" for name, count in counts.items()))
    return int(counts["differences"] > 0)


if __name__ == "__main__":
    sys.exit(main())
