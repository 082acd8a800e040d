"""Random, harmless bash programs that change the shell's state in ways that argvet need not follow exactly.

They name only builtins and made-up programs, write only to `log`, and end. `true` and `false` are read exactly, so
MAYBE and HARDLY are tests whose result argvet cannot know. No value holds a `$`, which marks an unknown part.
"""
import random

SCALARS = ["x", "y", "k"]
ARRAYS = ["a", "b"]
TEXTS = ["p", "q", "z", "P", "''", "'p q'", "' p'", "p,q", "q,", "p:q:r", "1", "2", "07", "1+2", "x", "y", "a", "'y=5'",
         "-o", "-v", "'\\p'", "'a[1]'", "$'p\\nq'", "$'p\\n\\nq'"]
SEPARATORS = [",", ":", "''", "' '", "', '", "q", "$'\\n'", "$' \\t\\n'"]
ATTRIBUTES = ["", "", "", "-i", "-u", "-l", "-g", "-x", "-r", "-a", "-A", "-gi", "+i", "+x", "-t", "-c"]
OPTIONS = ["set -e", "set +e", "set -u", "set +u", "set -a", "set -E", "set -T", "set +B", "set -k", "set -C",
           "set -o pipefail", "set -o posix", "shopt -s lastpipe", "shopt -u lastpipe", "shopt -s nocasematch",
           "shopt -s xpg_echo", "shopt -s inherit_errexit", "shopt -s localvar_inherit", "shopt -s extglob",
           "shopt -u patsub_replacement", "shopt -s globstar", "shopt -so nounset", "shopt -s localvar_unset"]
OPERATORS = [":-z", "-z", ":=z", "=z", ":+z", "+z", "#p", "##*,", "%q", "%%:*", "/p/z", "//[pq]/z", "^^", ",,", ":1", ":0:1",
             ": -1"]
MAYBE = "[ -d . ]"
HARDLY = "[ -f . ]"


class Stateful:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.depth = 0
        self.names = 0
        self.in_function = False
        self.in_loop = False

    def pick(self, choices):
        return self.random.choice(choices)

    def fill(self, *templates):
        """One of the templates, with each `‹maker›` replaced by what that method gives."""
        text, *rest = self.pick(templates).split("‹")
        for piece in rest:
            maker, after = piece.split("›")
            text += getattr(self, maker)() + after
        return text

    def some(self, make, least, most, separator=" "):
        return separator.join(make() for _ in range(self.random.randint(least, most)))

    def nested(self, **state):
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        self.depth += 1
        text = self.some(self.statement, 1, 3, "; ")
        self.depth -= 1
        vars(self).update(before)
        return text

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def scalar(self):
        return self.pick(SCALARS * 4 + ["r", "r", "a"])

    def array(self):
        return self.pick(ARRAYS * 6 + ["r", "x"])

    def text(self):
        return self.pick(TEXTS)

    def index(self):
        return self.pick(["0", "1", "1", "2", "4", "-1", "k"])

    def separators(self):
        return self.pick(SEPARATORS)

    def operator(self):
        return self.pick(OPERATORS)

    def attribute(self):
        return self.pick(ATTRIBUTES)

    def declarer(self):
        return self.pick(["declare", "typeset", "local" if self.in_function else "declare"])

    def target(self):
        return self.fill("‹scalar›", "‹scalar›", "‹scalar›", "'‹array›[‹index›]'")

    def expansion(self):
        return self.fill("$‹scalar›", "$‹scalar›", "$‹scalar›", "${‹scalar›‹operator›}", "${‹array›[@]}", "${‹array›[*]}",
                         "${‹array›[‹index›]}", "${#‹array›[@]}", "${!‹array›[@]}", "${‹array›[@]:1}", "${#‹scalar›}",
                         "${‹array›[‹index›]‹operator›}", "${!‹scalar›}", "$1", "$2", "$@", "$*", "$#", "${@:2}",
                         "$" + self.pick(["REPLY", "OPTARG", "OPTIND", "IFS"]))

    def word(self):
        return self.fill("‹text›", "‹expansion›", '"‹expansion›"', '"‹expansion›"', "p‹expansion›", "{p,q}")

    def value(self):
        return self.fill(*["‹text›"] * 6, '"‹expansion›"', "‹expansion›", "‹expansion›z")

    def words(self):
        return self.some(self.word, 0, 3)

    def use(self):
        return self.pick(["aa ", "bb ", "cc "]) + self.fill('"$x" "$y"', "$x", '"$k"', '"${a[@]}"', "‹word›", "‹word›",
                                                            "‹word› ‹word›")

    def test(self):
        return self.fill(MAYBE, MAYBE, HARDLY, HARDLY, "[ ‹word› = ‹text› ]", "[ -n ‹expansion› ]", '[ -z "‹expansion›" ]',
                         "[ ‹expansion› ]", "[ ! -z $‹scalar› ]", "[[ ‹expansion› == ‹word› ]]", "[[ -n ‹expansion› ]]",
                         "[ $# -gt 1 ]", "[[ ‹scalar› -eq 1 ]]", "(( ‹arithmetic› ))", "false", "true", "‹assignment›",
                         "‹builtin›", "false | true")

    def arithmetic(self):
        return self.fill("‹scalar›++", "--‹scalar›", "‹scalar›=3", "‹scalar›+=1", "‹scalar›", "‹array›[1]=7", "x=1,y=2")

    def assignment(self):
        return self.fill(*["‹scalar›=‹value›"] * 5, "‹scalar›+=‹value›", "‹array›=(‹words›)", "‹array›+=(‹words›)",
                         "‹array›[‹index›]=‹value›", "‹array›[‹index›]+=z", "‹array›=([2]=z [0]=p)", "IFS=‹separators›",
                         "‹scalar›=$((‹arithmetic›))", "x=‹value› y=‹value›")

    def declaration(self):
        return self.fill(*["‹declarer› ‹attribute› ‹scalar›=‹value›"] * 3, "‹declarer› ‹attribute› ‹scalar›",
                         "‹declarer› ‹attribute› ‹array›=(‹words›)", "‹declarer› -a '‹array›=(z p)'", "‹declarer› -n r=‹scalar›",
                         "‹declarer› -n r=‹array›", "‹declarer› -n r", "‹declarer› x=‹value› y=‹value›", "export ‹scalar›=‹value›",
                         "readonly ‹scalar›", "unset ‹target›", "unset ‹array›", "unset -n r", "unset IFS", "declare +n r",
                         "‹declarer› ‹scalar›+=z", "export -n ‹scalar›", "‹declarer› -r ‹array›")

    def reader(self):
        prefix = self.fill("", "", "IFS=‹separators› ")
        return prefix + self.fill("read ‹target›", "read -r ‹target›", "read -r ‹target›", "read -r x y", "read",
                                  "read -d , ‹scalar›", "read -ra ‹array›", "read -n 1 ‹scalar›", "mapfile -t ‹array›")

    def builtin(self):
        return self.fill("‹declaration›", "‹declaration›", "‹declaration›", "‹reader› <<< ‹word›", "set -- ‹words›",
                         "set - z p", "shift", "shift 2", "getopts o:v ‹scalar›", "getopts o: ‹scalar› -o z",
                         "printf -v ‹target› %s ‹word›", "printf -v ‹scalar› '%s-%q' ‹words›", "printf -v ‹scalar› %03d 7",
                         "printf ab%n ‹scalar› >log", "let '‹arithmetic›'", ": ‹word›", "(( ‹arithmetic› ))",
                         "eval '‹scalar›=z'", 'eval "‹scalar›=\\$y"', "builtin read ‹scalar› <<< z", "command unset ‹scalar›")

    def option(self):
        return self.pick(OPTIONS)

    def trap(self):
        action = self.fill("aa t $x", 'bb t "$y" $k', "x=t", "y=t; k=$x")
        return f"trap '{action}' " + self.pick(["EXIT", "ERR", "ERR", "RETURN", "DEBUG"])

    def body(self):
        return self.nested()

    def loop_body(self):
        return self.nested(in_loop=True)

    def subshell_body(self):
        return self.nested(in_loop=False)

    def counted_loop(self):
        counter = self.fresh("n")
        return f"for (({counter} = 0; {counter} < {self.pick('135')}; {counter}++)); do {self.loop_body()}; done"

    def function(self):
        name, body = self.fresh("f"), self.nested(in_function=True, in_loop=False)
        if self.random.random() < 0.2:
            counter = self.fresh("n")
            body = f'((++{counter} < 6)) || return 0; {body}; shift; [ $# = 0 ] || {name} "$@"'
        call = self.fill("", "", "‹scalar›=‹value› ") + f"{name} {self.words()}"
        return f"{name}() {{ {body}; }}; {call}"

    def compound(self):
        return self.fill("if ‹test›; then ‹body›; fi", "if ‹test›; then ‹body›; else ‹body›; fi", "‹test› && { ‹body›; }",
                         "‹test› || { ‹body›; }", "for ‹scalar› in ‹words›; do ‹loop_body›; done", "‹counted_loop›",
                         "case ‹word› in p) ‹body›;; ‹expansion›) ‹body›;; *) ‹body›;; esac", "‹function›", "‹function›",
                         "‹function›", "while ‹reader_of_lines›; do ‹loop_body›; done <<< ‹word›", "( ‹subshell_body› )",
                         "printf '%s\\n' ‹words› | while ‹reader_of_lines›; do ‹loop_body›; done", "echo ‹word› | ‹reader›",
                         "{ ‹body›; } <missing", '‹scalar›=$(‹test› && echo "‹expansion›")', "aa \"$(echo ‹word›)\"",
                         "{ ‹reader›; ‹reader›; } <<< ‹word›", "{ ‹body›; } >missing/log", "! ‹test›", "‹chain›",
                         "until [ $# = 0 ]; do ‹shifting_body›; shift || break; done")

    def chain(self):
        """Enough branches to use up the courses that argvet keeps apart."""
        return self.some(lambda: self.fill(MAYBE + " && ‹assignment›", HARDLY + " || ‹assignment›", HARDLY + " && ‹assignment›"),
                         4, 7, "; ")

    def shifting_body(self):
        return self.fill("‹use›", "‹assignment›", "case $1 in p) ‹assignment›;; -o) shift;; esac")

    def reader_of_lines(self):
        return self.fill("read -r ‹scalar›", "IFS= read -r ‹scalar›", "read x y")

    def leave(self):
        ways = ["break", "continue"] * self.in_loop + ["return", "return 1"] * self.in_function
        return f"{self.test()} && {self.pick(ways)}" if ways else "false"

    def statement(self):
        simple = ["‹use›"] * 5 + ["‹assignment›"] * 5 + ["‹builtin›"] * 6 + ["‹option›", "‹trap›", "‹leave›"]
        return self.fill(*simple, *["‹compound›"] * (6, 3, 1, 0)[self.depth])


def program(seed):
    maker = Stateful(seed)
    start = maker.fill("x=p; y=q; k=1; a=(p q r); b=(); r=z; set -- p q r", "x=; y=p; k=x; a=(z); b=(p ''); r=; set -- -o p -v")
    return "; ".join([start, maker.some(maker.statement, 2, 6, "; "), maker.use(), 'dd "$x" "$y" "$k"', 'ee "${a[@]}"'])
