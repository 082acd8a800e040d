"""Random, harmless bash programs in which every command runs, and every argument of aa…ee is fixed by the text.

They name only builtins and made-up programs, which succeed and print nothing, and write only to `log`.
"""
import random
import re
from contextlib import contextmanager

from words import Words

MADE_UP = ["aa", "bb", "cc", "dd", "ee", "aa#x", "aa%x", "aa@x", "aa+x"]
# The variables that a program may leave set.
VARIABLES = "v w e ab ac list i junk k _x name"

SPELLINGS = ["\\aa", "'b'\\b", 'c"c"', "$'\\x64d'", '$"ee"', "{aa,x,-f}", "b{b,c}", "{,}cc", "d''d", "aa#x", "aa%x",
             "aa@x", "aa+x"]
REDIRECTIONS = [">log", "> log", ">>log", "2>&1", "2>log", " &>log", " &>>log", ">|log", "<>log", "</dev/null",
                "0</dev/null", ">&2", "5>&-", "<&-", "3>&1 4>&3-", "3<&2", "<<<x", "<<< 'p q'", ">'log'", "1>l\\og"]
# How it is written, and the line that ends the body.
DELIMITERS = [("E", "E"), ("E", "E"), ("EOF", "EOF"), (" E", "E"), ("'E'", "E"), ('"E"', "E"), ("\\E", "E"),
              ('E"F"', "EF"), ("'E'F", "EF"), ("é", "é"), ("'E F'", "E F"), ("E-1", "E-1"), ("''", "")]
BODY_LINES = ["x", "ee no", "it's (x", '"', "  E", "E ", "Ex '", "# x", " ", "\\x y", "\\$(ee no)", "\\`ee no\\`",
              "x $((1+2)) $[1]", "$HOME ${HOME}", "$ x$", ")", "}", "fi", "<<F", "x\\\\"]
COMMENTS = ["#", "# c", "# it's", "#; ee no", "# $(ee no)", "# c \\", "# `", '# "', "# <<E", "# )"]
# Builtins that succeed, in the forms that tree-sitter reads differently from bash.
TESTS = ["[ -n x ]", "[ \\( x = x \\) ]", '[ x "=" x ]', "[ a \\< b ]", "[ x > log ]", "[[ a < b ]]", "[[ ( a ) && ! -z b ]]",
         "[[ a =~ ^(a|b c)$ ]]", "[[ a == @(a|b) ]]", "[[ a &&\n b ]]", "(( 1 < 2 ))", "((1<<2))", ": $(()) $((10#1))",
         ": $((1$#))", ": $[1+2]", ": @(x|y) !(x|y)z", "junk=1 _x=2", "junk=1 >log", ">log", "junk=", "junk[1 + 1]=x"]
# Places in which a substitution, put for %s, runs, and its output reaches no made-up program.
HIDING_PLACES = [": %s", ": x%sy", ': "%s"', ': "$ %s"', ': "x\n#%s"', ": %s#y", "junk=%s", 'junk="%s" _x=1',
                 "export >log junk=%s", ": <<<%s", "[[ a == a*%s ]]", "[[ -z %s ]]", "[ -z %s ]", ": >log%s",
                 "case a in x*%s) ;; esac", "case %s in x) ;; esac", "for junk in %s; do :; done"]
# In these bash finds the end by counting quotes and brackets, which only simple code survives.
SCANNED_PLACES = [": ${e:-%s}", ': "${e:-%s}"', ": \"${e:-'%s'}\"", ": ${v#%s}", ': "${v%%a%s}"', ": ${v/a%s/z}",
                  ": ${v/?/%s}", ": ${v^^%s}", ": ${v:+%s}", ": ${v:0%s}", ": $((1%s))", "((1%s))", "junk[0%s]=1",
                  "[[ a =~ ^a%s ]]", ": {x,y}%s", "junk=(x %s)"]
SIMPLE_CODE = ["aa", "bb y", "cc {1,2} -f", 'dd "p q"; ee', "aa x && bb $(echo z)"]


class Program(Words):
    """With `all_parsed`, there is no code that bash parses only when it gets there, and `bash -n` would not see."""

    def __init__(self, seed, all_parsed=False):
        super().__init__(random.Random(seed))
        self.all_parsed = all_parsed
        # A process costs bash as much as ten programs without one.
        self.may_fork = all_parsed or seed % 3 == 0
        self.depth = 0
        self.functions = 0
        # The here-document bodies that follow the next newline.
        self.bodies = []
        # Under a condition argvet rightly follows both courses, so nothing there may change a variable.
        self.conditional = False
        self.one_line = False
        self.substituted = False

    def text(self):
        # After `name=`, bash 5.2 takes `~=~` for two home directories.
        body = re.sub(r"~[\\\nn]*=[\\\nn]*~", "~x", self.whole(self.sequence(3)))
        return "".join(line + self.pick(["; ", "\n"]) for line in self.prelude.values()) + body

    def whole(self, code):
        """Ends a text for `eval`. After one that ends in a backslash and a newline, bash 5.2 misses the next keyword."""
        code += self.newline() if self.bodies else self.pick(["", "", "", "\n", ";", " # c"])
        return code + "\n" if code.endswith("\\\n") else code

    @contextmanager
    def within(self, **state):
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(before)

    def blank(self):
        return " " if self.random() < 0.9 else self.pick(["  ", "\t", " \\\n", " \\\n  ", "\\\n "])

    def newline(self):
        text = (" " + self.pick(COMMENTS) if self.chance(0.15) else "") + "\n" + "".join(self.bodies)
        self.bodies.clear()
        return text + (self.pick(["\n", "  ", "\t", "\\\n", "# c\n"]) if self.chance(0.2) else "")

    def separator(self):
        return self.pick(["; ", ";", " ; "]) if self.one_line or self.chance(0.5) else self.newline()

    def gap(self):
        """Where a newline means no more than a blank."""
        return self.blank() if self.one_line or self.chance(0.8) else self.newline()

    def sequence(self, most=2):
        text = self.and_or()
        for _ in range(int(self.random() * most)):
            text += self.separator() + self.and_or()
        return text

    def and_or(self):
        roll = self.random()
        if roll < 0.12:
            return self.pipeline() + self.operator("&&") + self.maybe(self.pipeline)
        if roll < 0.16:
            return "! " + self.command() + self.operator("||") + self.maybe(self.pipeline)
        # Bash 5.2 does not know `time` as the first word of a substitution.
        if roll < 0.19 and not self.substituted:
            return self.pick(["time ", "time -p ", "! ! "]) + self.pipeline()
        if roll < 0.2 and self.may_fork:
            return self.simple() + self.pick([" & ", "&"]) + "wait"
        if roll < 0.28 and not self.conditional:
            return self.assignment()
        return self.pipeline()

    def operator(self, token):
        return self.pick([" ", " ", ""]) + self.continued(token) + self.gap()

    def maybe(self, make):
        with self.within(conditional=True):
            return make()

    def pipeline(self):
        text = self.command()
        if self.may_fork and self.chance(0.05):
            for _ in range(self.pick([1, 1, 2, 2, 3])):
                # A stage dies if `time` reports into a pipe that nobody reads.
                text += self.operator(self.pick(["|", "|", "|" if "time " in text else "|&"])) + self.command()
        return text

    def command(self):
        roll = self.random()
        if self.depth > 2 or roll < 0.62 + 0.12 * self.depth:
            return self.simple() if self.chance(0.94) else self.pick(TESTS).replace("\n", "" if self.bodies else "\n")
        self.depth += 1
        makers = [self.compound, self.compound, self.compound, self.function, self.evaluated]
        text = self.pick(makers + [self.hidden] * 2 * self.may_fork)()
        self.depth -= 1
        return text

    def simple(self):
        parts = []
        if self.chance(0.08):
            parts.append(self.pick(["k=1", "_=1", "k=", "k+=x", "k='p q'", "k={p,q}"]))
        if self.chance(0.05):
            parts.insert(int(self.random() * (len(parts) + 1)), self.redirection())
        parts.append(self.name())
        for _ in range(int(self.random() * 4)):
            parts.append(self.redirection() if self.chance(0.14) else self.word())
        return "".join([part + self.blank() for part in parts[:-1]]) + parts[-1]

    def name(self):
        roll = self.random()
        if roll < 0.04:
            self.prelude.setdefault("name", "name=" + self.pick(["aa", "'bb -x'", "' cc'"]))
            return self.pick(["$name", "${name}", "${name:-ee}"])
        return self.pick(SPELLINGS) if roll < 0.16 else self.continued(self.pick(MADE_UP[:5]))

    def redirection(self):
        if self.chance(0.35) and not self.one_line and not self.substituted:
            return self.here_document()
        return "{fd}>log" if self.chance(0.02) else self.pick(REDIRECTIONS)

    def here_document(self):
        written, end = self.pick(DELIMITERS[:-1] if self.substituted else DELIMITERS)
        dash = "-" if self.chance(0.2) else ""
        indent = "\t" if dash else ""
        quoted = written.strip() != end
        lines = [self.body_line(quoted) for _ in range(int(self.random() * 3))]
        if not quoted and len(end) > 1 and not dash:
            end = self.continued(end)
        self.bodies.append("".join(indent + line + "\n" for line in [*lines, end]))
        return "<<" + dash + written

    def body_line(self, quoted):
        if quoted:
            return self.pick(BODY_LINES + ["$(ee no)", "`ee no`", "x\\", "$(", "`"])
        if self.all_parsed or not self.may_fork or self.substituted or self.depth > 2 or self.chance(0.7):
            return self.pick(BODY_LINES + ["x\\\nE"])
        with self.within(one_line=True, depth=3):
            return self.pick(["", "  ", "x ", "'", '"', "# "]) + self.substitution()

    def substitution(self, code=None, in_quotes=False):
        one_line = self.one_line or bool(self.bodies)
        with self.within(one_line=one_line, bodies=[], substituted=True):
            if code is None:
                # Bash 5.2 prints a substitution's code and parses it again, which garbles all but a lone here-document.
                lone = not one_line and self.chance(0.2)
                code = self.simple() + " " + self.here_document() + self.newline() if lone else self.sequence()
        # Bash 5.2 loses count of quotes in quoted backticks, and then expands the braces in them.
        if self.all_parsed or self.chance(0.7) or (in_quotes and '"' in code and "{" in code):
            return ("$(" if in_quotes else self.continued("$(")) + (" " if code.lstrip("\\\n").startswith("(") else "") + code + ")"
        return "`" + code.replace("\\", "\\\\").replace("`", "\\`") + "`"

    def hidden(self):
        roll = self.random()
        if roll < 0.1:
            forms = ["{ : <(%s); wait $!; }", "{ : >(%s); wait $!; }", ": $((%s) )", "((%s); :)"]
            return self.pick(forms[:2] if self.bodies else forms) % self.pick(SIMPLE_CODE)
        place = self.pick(HIDING_PLACES if roll < 0.6 else SCANNED_PLACES)
        for name in "ev":
            if "${" + name in place:
                self.variable((name,))
        before, after = place.split("%s")
        return before + self.substitution(None if roll < 0.6 else self.pick(SIMPLE_CODE), '"' in before) + after

    def evaluated(self):
        if self.all_parsed:
            return self.compound()
        with self.within(one_line=False, bodies=[]):
            code = self.whole(self.sequence())
        roll = self.random()
        if roll < 0.6:
            return "eval '" + code.replace("'", "'\\''") + "'"
        if roll < 0.8:
            return 'eval "' + "".join("\\" + c if c in '\\"$`' else c for c in code) + '"'
        return "eval $'" + code.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"

    def other_than_w(self):
        """In loops, a variable that takes in itself outgrows what argvet applies an operator to."""
        while "w" in (text := self.ascii(self.piece)):
            pass
        return text

    def assignment(self):
        """`v` stays a value that is not empty, and `e` stays empty."""
        roll = self.random()
        if self.substituted:
            return self.variable(("w",)) + "=" + self.other_than_w()
        if roll < 0.5:
            keyword = self.pick(["", "", "", "export ", "declare "])
            return keyword + self.variable(("w",)) + self.pick(["=", "=", "+="]) + self.some(self.other_than_w, 0, 2)
        if roll < 0.65:
            return self.array() + self.pick(["=(p q r x", "+=(x"]) + self.countable(lambda: self.some(self.piece, 1, 2, " x")) + " )"
        if roll < 0.75:
            return self.array() + self.pick(["[1]=", "[0]+="]) + self.ascii(self.piece)
        if roll < 0.9:
            return "set -- p q " + self.countable(self.word)
        # Unless IFS starts with white space, bash 5.2 keeps some empty elements of an unquoted list.
        if roll < 0.93:
            return "IFS=': '; aa $" + self.variable(("w",)) + ' "${' + self.array() + "[*]}\"; IFS=' :'"
        return "IFS=" + self.pick(["' :'", "$' \\t\\n'", "' ,'", "' /'"])

    def function(self):
        self.functions += 1
        name = f"f{self.functions}"
        head = self.pick(["%s() ", "%s () ", "function %s ", "function %s() ", "%s ( ) "]) % name
        if self.chance(0.3):
            local = self.pick(["local w=$1; ", 'local w="$2" junk; ', "shift; "])
            body = "{ " + local + self.sequence() + self.separator() + "}"
        else:
            body = self.maybe(self.group) if head.startswith("function") else self.compound()
        return "{ " + head + body + self.separator() + f"{name} p 'q r' s {self.countable(self.word)}" + self.separator() + "}"

    def compound(self):
        text = self.pick((self.group, self.subshell, self.branch, self.for_loop, self.for_loop, self.loop, self.case))()
        return text + " " + self.redirection() if self.chance(0.12) else text

    def block(self, opening, closing):
        return self.continued(opening) + self.gap() + self.sequence() + self.separator() + self.continued(closing)

    def group(self):
        if self.chance(0.15):
            return "{ " + self.block("{", "}") + " }"
        return self.block("{", "}")

    def subshell(self):
        return "( " + self.sequence() + self.pick([")", " )", ";)"]) if self.may_fork else self.group()

    def branch(self):
        with self.within(conditional=True):
            if self.chance(0.7):
                return self.block("if", "then") + self.block("", "fi")
            failing = "if ! " + self.simple() + self.separator() + "then :" + self.separator()
            return failing + (self.block("else", "fi") if self.chance(0.5) else
                              self.block("elif", "then") + self.block("", "fi"))

    def for_loop(self):
        values = self.pick(["1", "p q", "'p q' r", "{1..3}", "x{,y}", "do done", "p " + self.piece()])
        # To argvet a glob may be any number of rounds.
        if values in ("p *", "p ?", "p [a]", "p x*.c"):
            values = "p x"
        head = self.continued("for") + " i in " + values + self.separator()
        opening, closing = ("{", "}") if self.chance(0.1) else ("do", "done")
        use = self.pick(["aa $i", 'bb "$i"', "cc x${i}y", ":"])
        return head + opening + self.gap() + use + self.separator() + self.sequence() + self.separator() + closing

    def loop(self):
        with self.within(conditional=True):
            head = self.pick(["while ", "until ! "]) + self.simple() if self.chance(0.8) else "for ((;;))"
            return head + self.separator() + self.block("do", "break") + self.separator() + "done"

    def case(self):
        with self.within(conditional=True):
            text = "case a in" + self.gap() + self.pick(["", "x) ;; ", "(x|y) : ;; "])
            text += self.pick(["a", "(a", "*", '-*"x"*|a', "[a-c]", "'a'", "x | ?"]) + ")" + self.gap() + self.sequence()
            if self.chance(0.3):
                text += self.pick([" ;& x) ", " ;;& *) "]) + self.sequence()
            return text + (self.pick([";; ", " ;; ", " ;& "]) if self.chance(0.7) else self.separator()) + "esac"


def program(seed):
    return Program(seed).text()


def brace_command(seed):
    """One command whose arguments are brace words."""
    maker = Program(seed)
    words = maker.some(maker.brace_word, 1, 3, " ")
    return "".join(line + "; " for line in maker.prelude.values()) + "aa " + words


def mutated_program(seed):
    """A program with one small change, which may break its syntax. It is only ever parsed."""
    maker = Program(seed, all_parsed=True)
    text = maker.text().replace("`", "")
    at = int(maker.random() * len(text))
    insertion = maker.pick(["", "", "", *"(){}[];&|<>'\"\\$#! \n", ";;", "&&", "$(", "${", " fi ", " do ", " } ", "; then "])
    return text[:at] + insertion + text[at + maker.pick([0, 1] if insertion else [1, 1, 2, 5]):]
