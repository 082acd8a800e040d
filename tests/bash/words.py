"""Random shell words whose value the program's own text fixes."""
import re

# What a program sets before it uses it. `ab` and `ac` are what `$a{b,c}` names.
SCALARS = {
    "v": ["push", "x.tar.gz", "src/a/b.c", "-f", "Mixed", "aXbXc", "x*", "{p,q}", "'~'", "'$w'", r"'a\b'"],
    "w": ["'p q'", "' p  q '", "$'p\\tq\\nr'", "'p:q::r:'", "'-r -f'", "\"it's\"", "'\"p q\"'", "'p;q #r'", "'p : q'"],
    "e": ["", "''", '""'],
    "ab": ["one", "'o ne'"],
    "ac": ["two", ""],
}
ARRAYS = ["(p q r)", "(p 'q r' s)", "('' p '')", "({1..3})", "(p\n q # c\n r)", '("p q" r{s,t})', "([0]=p [1]=q [2]=r)"]

PLAIN = ["x", "y", "push", "-f", "--force", "--", "-", "a.b", "x/y", "/", ".", "1", "07", "k=v", "=", "==", "=~", "+=",
         "%", "@", "^", ":", ",", "x#", "1#", "!", "]", "[", "[a]", "*", "?", "x*.c", "x~", "if", "done", "in", "esac",
         "time", "]]", "[[", "é", "😀", "x\r", "x\r#", "x\f#", "x\v", "x\u00a0#", "x\u2003", "x\u2028", "\ufeff"]
# Pieces that are only themselves if they are a whole word. After a `$` that is text, bash 5.2 forgets to split the word.
WHOLE = ["{", "}", "{}", "{..}", "{1..}", "{#", "{😀", "$", "x$", "~", "~/x", "~/'a b'", "'~'/x", "\\~", "~'/x'", "k=~/x",
         "$/", "$.x", "x$%", "$:", "k=x:~", "--k=~", "{~,x}/y", "\\ #", "''#"]
ESCAPED = " \t#;&|()<>\\'\"$`{},*~!ux"
QUOTED = ["x", "p q", " ", "#", " #", ";", "&&", "|", "(", ")", "<<E", ">", "{p,q}", "{", "}", "*", "~", "\n", "\n#", "\t",
          "é", "!", "=", "fi"]
ONLY_SINGLE_QUOTED = ["$v", "$(ee no)", "`ee no`", "\\", "\\\n", '"', "${"]
ONLY_DOUBLE_QUOTED = ["'", "\\$v", "\\$(ee no)", "\\`", '\\"', "\\\\", "\\x", "\\'", "\\\n", "$ ", "$'x'", "\\ "]
ANSI_C = ["x", " ", "\\n", "\\t", "\\\\", "\\'", '\\"', '"', "\\x41", "\\x4g", "\\101", "\\60 ", "\\u00e9", "\\U0001f600",
          "\\e", "\\E", "\\a", "\\b", "\\f", "\\r", "\\v", "\\?", "\\cC", "\\q", "\\xg", "\\0z", "$v", "#", ")", "`", "\\\n"]
PATTERNS = ["*.", ".*", "*/", "/*", "?", "x", "X", "p", "[a-p]", "[!a-p]", "*", "*X", "X*", "' '", '"*"', "\\*", "-", "??",
            "[[:upper:]]"]
BRACE_SOUP = ["{", "{", "{", "}", "}", "}", ",", ",", "..", ".", "a", "c", "1", "3", "0", "-", "\\,", "\\{", "\\}", "','",
              '"}"', "'{'", "''", "\\ ", "{}"]
RANGE_STEPS = ["", "", "", "..2", "..-2", "..0", "..1", "..03", "..+2", "..9", "..", "..x"]


class Words:
    """Makes the words of one program. `prelude` gathers the assignments that must come before them."""

    def __init__(self, random):
        self.random = random.random
        self.prelude = {}

    def pick(self, choices):
        return choices[int(self.random() * len(choices))]

    def chance(self, probability):
        return self.random() < probability

    def some(self, make, least, most, separator=""):
        return separator.join([make() for _ in range(least + int(self.random() * (most - least + 1)))])

    def continued(self, token):
        """The token, now and then with a backslash and a newline somewhere in it."""
        if self.random() > 0.04 or "\\" in token:
            return token
        at = int(self.random() * (len(token) + 1))
        return token[:at] + "\\\n" + token[at:]

    def variable(self, names=("v", "v", "w", "w", "e")):
        name = self.pick(names)
        if name not in self.prelude:
            self.prelude[name] = f"{name}={self.pick(SCALARS[name])}"
        return name

    def array(self):
        self.prelude.setdefault("list", "list=" + self.pick(ARRAYS))
        return "list"

    def word(self):
        roll = self.random()
        if roll < 0.3:
            return self.plain()
        if roll < 0.36:
            return self.pick(WHOLE)
        if roll < 0.42:
            return "$" + self.continued(self.variable())
        if roll < 0.56:
            return self.brace_word()
        return self.some(self.piece, 1, 3)

    def ascii(self, make):
        """What `make` gives, but only ASCII: in other text, length, case and patterns depend on the locale."""
        while not (text := make()).isascii() or re.search(r"\\[uU]|\\x[89a-f]", text):
            pass
        return text

    def countable(self, make):
        """What `make` gives, but never a pattern: nobody knows how many words that adds to a list."""
        while re.search(r"[*?\[v@]", text := self.ascii(make)) or re.search(r"\$[\\\n{]*(\d|l)", text):
            pass
        return text

    def piece(self):
        return self.pick((self.plain, self.plain, self.escaped, self.single_quoted, self.double_quoted,
                          self.double_quoted, self.ansi_c, self.expansion, self.expansion))()

    def plain(self):
        return self.continued(self.pick(PLAIN))

    def escaped(self):
        return "\\" + self.pick(ESCAPED)

    def single_quoted(self):
        return "'" + self.some(lambda: self.pick(QUOTED if self.chance(0.6) else ONLY_SINGLE_QUOTED), 0, 3) + "'"

    def double_quoted(self):
        def part():
            roll = self.random()
            return self.expansion() if roll < 0.45 else self.pick(QUOTED if roll < 0.75 else ONLY_DOUBLE_QUOTED)

        text = self.some(part, 0, 3)
        # Next to "$@", bash 5.2 splits "$*" and an escaped blank in an operand, although they are quoted.
        if "@" in text and re.search(r"[$\[{]\*|\\ ", text):
            return self.double_quoted()
        return ('$"' if self.chance(0.05) else '"') + text + '"'

    def ansi_c(self):
        return "$'" + self.some(lambda: self.pick(ANSI_C), 0, 3) + "'"

    def expansion(self):
        """Nothing that follows it can become part of a variable's name."""
        roll = self.random()
        if roll < 0.15:
            return self.continued("$" + self.variable()) + self.pick("/-.:")
        if roll < 0.3:
            return self.continued("${" + self.variable() + "}")
        if roll < 0.45:
            self.prelude.setdefault("@", "set -- " + self.pick(["p q", "'p q' r s", "'' p", "-f 'p  q'"]))
            return self.pick(["$1", "${2}", "$@", "$@", "${@}", "$*", "$#", "${@:2}", "${@:1:1}", "${*:2}", "${#1}"])
        if roll < 0.6:
            form = self.pick(["${%s[@]}", "${%s[@]}", "${%s[*]}", "${%s[0]}", "${%s[2]}", "${%s[-1]}", "${%s}",
                              "${#%s[@]}", "${%s[@]:1}", "${%s[@]:1:1}", "${%s[@]/p/z}", "${%s[@]#p}", "${!%s[@]}"])
            return form % self.array()
        if roll < 0.62:
            return self.pick(["$(echo p q)", "`echo p`", "$(echo 'p  q')", "$()", "``", "${HOME}"])
        return self.parameter_operator()

    def parameter_operator(self):
        name, roll = self.variable(), self.random()
        if roll < 0.3:
            return "${" + name + self.pick([":-", ":-", "-", ":+", "+"]) + self.some(self.operand, 0, 2) + "}"
        if roll < 0.55:
            return "${" + name + self.pick(["#", "##", "%", "%%"]) + self.pick(PATTERNS) + "}"
        if roll < 0.75:
            pattern = self.pick(PATTERNS).replace("/", "\\/")
            return "${" + name + self.pick(["/", "//", "/#", "/%"]) + pattern + self.pick(["", "/", "/z", "/y z"]) + "}"
        if roll < 0.95:
            return "${" + name + self.pick(["^", "^^", ",", ",,", ":1", ":0:2", ":1:2", ": -2", ":9", "::1", "?"]) + "}"
        return "${#" + name + "}"

    def operand(self):
        if self.chance(0.25):
            return "${" + self.variable() + "}"
        return self.pick(["z", "y z", '"y z"', "'y z'", "a;b", "(a)", "\\}", "#", '""', "\\ ", "/"])

    def brace_word(self):
        roll = self.random()
        if roll < 0.3:
            soup = self.some(lambda: self.pick(BRACE_SOUP), 3, 11)
            return re.sub(r"(\d\d)\d+", r"\1", soup)
        if roll < 0.35:
            self.variable(("ab",))
            self.variable(("ac",))
            return self.pick(["$a{b,c}", "x$a{b,c}.y", "$a{b..c}", "{$ab,$ac}", "${ab}{b,c}", '"$ab"{b,c}', "{$,x}ab"])
        return self.brace_affix() + self.some(lambda: self.brace_group(2) + self.brace_affix(), 1, 1 + (roll < 0.5))

    def brace_affix(self):
        return self.pick(["", "", "", "x", "-", "a/", ".c", "''", "\\ ", "{", "}", ",", "{}", "{x}"])

    def brace_group(self, depth):
        if self.chance(0.35):
            return self.continued(self.brace_range())
        return "{" + self.some(lambda: self.brace_item(depth), 1, 3, ",") + "}"

    def brace_item(self, depth):
        roll = self.random()
        if roll < 0.2 and depth > 0:
            return self.brace_affix() + self.brace_group(depth - 1)
        if roll < 0.35:
            return self.piece()
        return self.pick(["", "", "p", "q", "-f", "1", "p.q", "..", "'p,q'", '"p q"', "\\,", "''", "1..3"])

    def brace_range(self):
        roll = self.random()
        if roll < 0.6:
            ends = self.pick([["1", "3", "0", "-1", "-2", "2", "+1"], ["08", "10", "011", "9"], ["-01", "1", "00", "-0"]])
        elif roll < 0.85:
            ends = self.pick(["abde", "WXZ"])
        elif roll < 0.9:
            ends = ["9223372036854775806", "9223372036854775807", "9223372036854775808"]
        else:
            ends = ["1", "a", "", "ab", "1.5", "'2'", "\\3", "é", "-"]
        return "{" + self.pick(ends) + ".." + self.pick(ends) + self.pick(RANGE_STEPS) + "}"
