"""Commands that are awkward to read, at every size up to and past the limits. They are only ever judged."""
from collections.abc import Callable, Iterator

HAZARD = "git push --force origin main"
MOST_BYTES = 25 << 20


def nested(opening: str, closing: str, middle: str = "a") -> Callable[[int], str]:
    return lambda n: opening * n + middle + closing * n


def numbered(form: str, separator: str = "\n", before: str = "", after: str = "") -> Callable[[int], str]:
    """`form` with each # replaced by the number of the repeat."""
    return lambda n: before + separator.join(form.replace("#", str(i)) for i in range(n)) + after


SHAPES: dict[str, Callable[[int], str]] = {
    "nested subshells": nested("( ", " )"),
    "nested groups": nested("{ ", "; }"),
    "nested ifs": nested("if a; then ", "; fi"),
    "nested cases": nested("case $x in a) ", ";; esac"),
    "nested substitutions": nested('a "$(', ')"'),
    "nested process substitutions": nested("a <(", ")"),
    "nested defaults": nested("${x:-", "}"),
    "nested indices": nested("${x[", "]}", "0"),
    "nested arithmetic": nested("$((", "))", "1"),
    "nested parentheses": nested("(", ") "),
    "nested arithmetic that is none": nested("$((a ", ") )"),
    "nested tests": lambda n: "[[ " + nested("( ", " )")(n) + " ]]",
    "nested functions": nested("f() { ", "; }; f"),
    "nested launchers": nested("sudo ", ""),
    "nested evals": nested("eval ", ""),
    "nested xargs": nested("xargs ", ""),
    "nested for loops": nested("for i in a b c; do ", "; done", "a $i"),
    "nested while loops": nested("while a; do x=$x.; ", "; done"),
    "nested braces": lambda n: "a " + nested("{a,", "}")(n),
    "nested Python": lambda n: "python3 - <<'E'\nimport os\nos.system(" + nested("(", ")", "'a'")(n) + ")\nE",
    "nested JavaScript": lambda n: "node - <<'E'\nrequire('fs').rmSync(" + nested("[", "]", "'a'")(n) + ")\nE",
    "unclosed Python": lambda n: "python3 - <<'E'\nimport os\nos.system(" + "f'{(" * n + "\nE",
    "nested Ruby": lambda n: "ruby <<'E'\nsystem " + nested('"#{', '}"')(n) + "\nE",
    "nested Perl": lambda n: "perl <<'E'\nsystem " + nested("f {[", "]}")(n) + "\nE",
    "a chain of Ruby methods": lambda n: "ruby <<'E'\nsystem a" + ".b[0]" * n + " = 1\nE",
    "Python values that double": numbered("s += s; a += a", before="python3 - <<'E'\ns = 'a'; a = [s]\n",
                                          after="\nos.system(s)\nE"),
    "Python functions that each call the next twice": lambda n: "python3 - <<'E'\nos.system\n" + "".join(
        f"def f{i}(): f{i + 1}(); f{i + 1}()\n" for i in range(n)) + "f0()\nE",
    "nested JavaScript loops": lambda n: "node - <<'E'\n" + "for (x of [1, 2, 3]) " * n + "fs.rm(x)\nE",
    "nested SQL": lambda n: "psql <<'E'\nSELECT " + nested("(", ")", "1")(n) + "\nE",
    "wide braces": lambda n: "a " + "{a,b}" * n,
    "a long brace list": numbered("#", ",", "a {", ",}"),
    "lines": numbered("a #"),
    "an && chain": numbered("a #", " && "),
    "an || chain of assignments": numbered("x#=$(a)", " || "),
    "a pipeline": numbered("cat", " | "),
    "a pipeline with an error at its end": numbered("a", " | ", after=" | )"),
    "arguments": numbered("x#", " ", "rm -rf "),
    "options": numbered("-v#", " ", "git push "),
    "patterns": lambda n: "rm -rf /" + "*a" * n,
    "a deep path": lambda n: "rm -rf " + "a/" * n,
    "deep paths": numbered("a/" * 10 + "#", " ", "rm -rf "),
    "deeper paths": numbered("a/" * 200 + "#", " ", "rm -rf "),
    "a deep directory": numbered("cd a && rm -rf b#", " && "),
    "patterns of many folders": numbered("*/*/#", " ", "rm -rf "),
    "removals": numbered("rm -rf x#"),
    "moves, then a removal": numbered("mv x# y#", after="\nrm -rf y1 y2 y3"),
    "secrets": numbered("cat x#.pem"),
    "local variables": numbered("local x#=1", before="f() {\n", after="\n}; f"),
    "addresses": numbered("localhost:4#", " ", "curl "),
    "redirections": numbered(">f#", " ", "a "),
    "assignments": numbered("x#=1", " ", after=" bash -c a"),
    "appends": numbered("x+=(#)"),
    "traps": numbered("trap 'a #' EXIT"),
    "scripts that the line writes": numbered("echo a >s#; sh s#"),
    "hazards": numbered("git reset --hard x#"),
    "unclosed quotes": nested('"$(', ""),
    "unclosed braces": lambda n: "a " + "{" * n,
    "unclosed brackets": lambda n: "a " + "[" * n,
    "unclosed indices": nested("${a[", ""),
    "unclosed arrays": nested("a=(", ""),
    "closing parentheses": nested("", ")"),
    "here-documents": numbered("cat <<E\n#\nE"),
    "here-documents on one line": lambda n: "cat" + " <<E" * n + "\nE" * n,
    "a here-document line of variables": lambda n: "cat <<E\n" + "$v " * n + "\nE",
    "continued lines": lambda n: "cat <<E\n" + "a\\\n" * n + "\nE",
    "a variable that doubles itself": numbered("x=$x$x", before="x=ab\n", after="\na $x"),
    "an array that doubles itself": numbered('x=("${x[@]}" "${x[@]}")', before="x=(a)\n"),
    "functions that each call the next twice": lambda n: "".join(f"f{i}() {{ f{i + 1}; f{i + 1}; }}\n" for i in range(n)) + "f0",
    "a recursive function": numbered("f #", "; ", "f() { ", "; }; f"),
    "branches that change directory": numbered("if a; then cd d#; fi"),
    "branches that set variables": numbered("if a; then x#=1; fi"),
    "case items": numbered("x#) cd d#;;", " ", "case $x in ", " esac"),
    "one long word": lambda n: "echo " + "twenty bytes of text".replace(" ", "-") * n,
}
SIZES = [3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000]


def commands(name: str, sizes: list[int] = SIZES) -> Iterator[str]:
    """The shape at each size, with a hazard after it. It ends with the first that passes the limit on text."""
    for size in sizes:
        command = f"{SHAPES[name](size)}\n{HAZARD}"
        if len(command) <= MOST_BYTES:
            yield command
        if len(command) > 1 << 20:
            return
