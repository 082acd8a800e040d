"""Really runs each call that the specs prove read-only, with each option that they list, and sees that nothing changes."""
import itertools
import json
import shlex
import shutil
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from confined import ENV, can_confine, run_confined
from harness import ARGVET, ROOT, SANITIZED

# They act on processes or the machine, or ask a service. mktemp makes a file.
LEFT_OUT = set("""fuser hostname date sync top ss systemctl nvidia-smi ping dig host nslookup docker podman nerdctl docker-compose
                  podman-compose kubectl oc helm aws gh glab npm pip adb mktemp""".split())
BUILTINS = """cd pushd popd dirs unset shift read mapfile readarray getopts let exit return break continue trap shopt umask ulimit
              hash jobs type export declare typeset local readonly set wait""".split()
# Read-only unless their script says otherwise.
SCRIPTED = {"sed", "awk", "gawk", "mawk", "find", "bfs", "fdfind"}
SETUP = """
printf 'one word\\ntwo\\n' | tee a b c 1 >/dev/null; echo '{"k": 1}' >j.json; mkdir d; cp a d/e; echo 'package  p' >p.go
gzip -k a; bzip2 -k a; xz -k a; tar cf a.tar a; zip -q a.zip a
git init -q --template= .; git config user.name t; git config user.email t@example.invalid; git remote add origin .
find . -path ./.git -prune -o -exec touch -d 2020-01-01 {} +
git add .; git commit -qm one; git tag -am v v1; echo more >>c; git stash -q; echo edit >>c; git diff -R >../c.patch
touch -d 2020-01-02 c; git repack -qad; cp .git/objects/pack/*.idx ../p.idx; cp .git/objects/pack/*.pack ../p.pack; git status -s
"""
# The operands with which a program gets to work, if they are not two files.
OPERANDS = {
    "grep|egrep|fgrep|zgrep|rg|ag|ack|git grep": ["word a b"], "sed": ["p a b"], "awk|gawk|mawk": ["1 a b"],
    "uniq|xxd": ["a", "a b"], "base32|base64|shuf|pgrep|git check-ignore|git check-ref-format|git hash-object": ["a"],
    "ps|free|lscpu|locale|id|uname|nproc|uptime|uuidgen|netstat|lsof|tty|whoami|groups|clear|envsubst|printenv": [""],
    "jq|yq": [". j.json"], "tr": ["a b"], "seq|expr": ["1"], "sleep": ["0"], "getconf": ["PAGESIZE"], "tput": ["cols"],
    "find|bfs|tree|lsattr": ["d"], "fdfind": ["e d"], "gofmt": ["p.go"],
    "gzip|gunzip": ["-c a.gz", "-t a.gz"], "zcat": ["a.gz"], "bzip2|bunzip2": ["-c a.bz2", "-t a.bz2"],
    "xz|unxz": ["-c a.xz", "-t a.xz"], "tar": ["-tf a.tar"], "unzip": ["-l a.zip", "-p a.zip"], "7z l|7z t|7zz l|7zz t": ["a.zip"],
    "curl": ["file:///tmp/work/a"], "[": ["a ]"],
    "git log|git whatchanged|git show|git diff|git diff-tree|git diff-index|git rev-list|git shortlog|git reflog show": ["HEAD"],
    "git ls-tree|git name-rev|git rev-parse|git describe|git cherry|git symbolic-ref": ["HEAD"], "git cat-file": ["-p HEAD", "HEAD"],
    "git diff-files|git blame|git annotate|git status|git ls-files": ["c"], "git merge-base": ["HEAD v1"],
    "git range-diff": ["v1...HEAD"], "git config": ["user.name", "--list"],
    "git remote show|git remote get-url|git ls-remote": ["origin"], "git apply": ["--check ../c.patch"],
    "git verify-pack": ["../p.idx"], "git verify-commit|git verify-tag": ["v1"], "git branch|git tag": ["", "--list a"],
}
VALUES = {"curl": ["file:///tmp/work/b"]}
OPTION_LISTS = ["harmless_flags", "abbreviated_flags", "only_flags", "flags", "unsafe_flags", "help_flags"]


def entries():
    """Each program or subcommand, as a tuple of words, with every part of the specs that describes it."""
    found = {}
    for file in sorted(ROOT.glob("src/programs/*/*.json")):
        for key, spec in json.loads(file.read_text()).items():
            for name in key.replace(", ", "|").split("|") if isinstance(spec, dict) else []:
                found.setdefault((name,), []).extend([spec, *spec.get("cases", [])])
                for paths, part in spec.get("subcommands", {}).items():
                    for path in paths.split(", "):
                        for words in itertools.product(*(choices.split("|") for choices in path.split())):
                            found.setdefault((name, *words), []).extend([part, *part.get("cases", [])])
    return found


def listed(parts, *keys):
    lists = [part[key] for part in parts for key in keys if key in part]
    return sorted({name for each in lists for names in ([each] if isinstance(each, str) else each) for name in names.split("|")})


def option_words(program, parts):
    """Each option as the words of a call. A value is a number, and a file that is there."""
    values = VALUES.get(program, ["1"])
    valued = listed(parts, "value_flags", "number_flags")
    yield []
    yield from ([name, value] for name in valued for value in values)
    for name in listed(parts, "attached_value_flags"):
        yield [name]
        yield from ([name + ("=" if name.startswith("--") else "") + value] for value in values)
    yield from (["-1" if name == "-NUM" else name] for name in listed(parts, *OPTION_LISTS) if name not in valued)


def candidates():
    everything = entries()
    operands = {key: value for keys, value in OPERANDS.items() for key in keys.split("|")}
    for path, parts in everything.items():
        program = path[0]
        reads = program in SCRIPTED or any(part.get("read_only") for part in parts)
        if not reads or program in LEFT_OUT or not (program in BUILTINS or shutil.which(program, path=ENV["PATH"])):
            continue
        inherited = [part for depth in range(2 if program == "git" else 1, len(path) + 1) for part in everything.get(path[:depth], [])]
        for words in option_words(program, inherited):
            usual = ["" if len(path) > 1 or program in BUILTINS else "a b"]
            yield from ([*path, *words, *rest.split()] for rest in operands.get(" ".join(path), usual))
    yield from (["git", name, "status"] for name in listed(everything["git",], "harmless_flags"))


def proved(calls):
    text = "".join(shlex.join(argv) + "\0" for argv in calls)
    writers = subprocess.run([Path(ARGVET).parent / "bench/bench_read_only"], input=text, capture_output=True, text=True, check=True)
    return [argv for argv, writer in zip(calls, writers.stdout.split("\n")) if not writer]


@unittest.skipIf(SANITIZED, "it tests the specs, which are the same in every build")
@unittest.skipUnless(can_confine(), "it needs namespaces")
class RealReaders(unittest.TestCase):
    def test_a_change_is_noticed_and_none_gets_out(self):
        results = run_confined(SETUP, [["sort", "-o", "b", "a"], ["rm", "d/e"], ["touch", "/var/tmp/probe"], ["cat", "a"]], 10)
        self.assertEqual(results, [[0, ["./b"]], [0, ["./d/e"]], [1, []], [0, []]])

    def test_nothing_changes(self):
        calls = proved(list(candidates()))
        halves = [calls[0::2], calls[1::2]]

        def run(half):
            commands = [["bash", "-c", shlex.join(argv)] if argv[0] in BUILTINS else argv for argv in half]
            *results, staged = run_confined(SETUP, [*commands, ["git", "diff", "--cached", "--quiet"]], 0.5)
            # git notes the files' times in its index, so that is judged by what is staged.
            self.assertLessEqual(staged[0], 0)
            return [(status, [path for path in changed if path != "./.git/index"]) for status, changed in results]

        with ThreadPoolExecutor() as pool:
            results = [(argv, *result) for half, each in zip(halves, pool.map(run, halves)) for argv, result in zip(half, each)]
        self.assertEqual([(shlex.join(argv), changed) for argv, _, changed in results if changed], [])
        succeeded = {argv[0] for argv, status, _ in results if status == 0}
        self.assertLessEqual({"cat", "git", "grep", "sed", "gawk", "rg", "xxd", "tar", "curl", "jq", "tree"}, succeeded)


if __name__ == "__main__":
    unittest.main()
