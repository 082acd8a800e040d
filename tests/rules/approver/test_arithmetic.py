"""The approver's scan for arithmetic on anything but written numbers."""
import unittest

from approver import ApproverTest


class Arithmetic(ApproverTest):
    def refused(self, *commands):
        self.assert_refused("arithmetic-operand-unfixed", *commands)

    def test_double_parentheses(self):
        self.refused("echo $((n))", "((n++))", "echo $[n]", "echo $(('1'))", "echo $(($1))", "echo $((`id`))",
                     "echo $(((1) + n))", "echo $((1 + 2)) $((n))", "for ((i = 0; i < 3; i++)); do :; done",
                     "(( a[\")\"] ))", "echo $(\\\n(n))", "echo $((1 +\nn))", "RANDOM=$seed", "OPTIND=n")
        self.assert_approved("echo $((1 + 2 * 0x1f)) $[3] $(((1 + 2) ** 3)) $((2#101))", "((1 < 2))", "OPTIND=1",
                             "for ((;;)); do break; done", "echo $( (ls) )", "echo '((a) or (b))'",
                             "echo $(dirname $(pwd))")

    def test_quotes_comments_and_here_documents_are_read_too(self):
        self.refused("echo '$((n))'", "ls # ${a[i]}", "cat <<'EOF'\n[[ $n -gt 0 ]]\nEOF", "echo 'let n=1'", "echo 'let n; :'",
                     "cat <<'EOF'\ndeclare -i n\nread \"$name\"\nEOF", "bash -c 'echo $('\"(n))\"")

    def test_prose_is_no_builtin(self):
        self.assert_approved("git commit -m 'let users read $HOME'", "echo 'declare it; read the file, then wait'")

    def test_conditions(self):
        self.refused("[[ $n -gt 0 ]]", "[[ 0 -eq n ]]", "[[ -f a && ($# -ne 1) ]]", "[[ ! -v name ]]",
                     "[[ 'n + 1' -gt 0 ]]", "[[ n\\ +\\ 1 -gt 0 ]]", "[[ ' ]] ' && n -gt 0 ]]",
                     "[[ \"$(echo \" ]] \")\" && n -gt 0 ]]")
        self.assert_approved("[[ 1 -lt 2 && (-3 -ne 0x10) ]]", "[[ $a == -v ]]", "[[ $a < $b ]]",
                             "[[ -f \"$a\" ]] && [ \"$n\" -gt 0 ] && grep -v x a && [[ -d b ]]", "grep -v '[[:space:]]' a")

    def test_single_bracket_and_test_compare_numbers_without_evaluating_them(self):
        self.assert_approved('[ "$n" -gt 0 ]', 'test "$a" -eq "$b"', "test -v name")

    def test_indexes_and_substrings(self):
        self.refused("echo ${a[i]}", "echo ${#a[$i]}", "a[i]=1", "a[$i]+=1", "a[b[1]]=1", 'a["]"]=1', "a=([i]=1)",
                     "a=(x [$i]=1)", "echo ${s:n}", "echo ${s:0:n}", "echo ${@:$n}", "echo ${a[@]:n}", "echo ${s: -n}",
                     "echo ${!name}", "echo ${!1}", "echo ${!a[0]}", "echo ${x:-${a[i]}}", "echo ${s@P}")
        self.assert_approved("echo ${a[0]} ${a[-1]} ${a[@]} ${#a[*]} ${!a[@]} ${!} ${#}", "a[1]=x; b=([0]=x y)",
                             "echo ${s:1:2} ${s: -1} ${s::3} ${@:2} ${s:(-2)}", "echo ${s:-n} ${s:=n} ${s:+n} ${s:?n}",
                             "ls a[bc]", "echo 'd[key] = 1'")

    def test_declarations(self):
        self.refused("let n=1", "let n", "builtin let n", "l\\et n", "declare -i n", "typeset -gi n", "declare -x -i n",
                     "f() { local -n r=x; }", 'declare "$name"', "export $(cat list)", 'readonly "a$b=1"',
                     "declare 'a[i]=1'", 'declare -a a="$list"', 'declare -$flag n')
        self.assert_approved('export A="$b" C=$(ls -i) D', "declare -a a=(1 \"$b\")", "export -n A", "declare -p",
                             'f() { local -r x="$1"; }')

    def test_names_handed_to_builtins(self):
        self.refused('read "$name"', 'read -r a "$b"', 'read -a "$name"', "read 'a[i]'", 'unset -v "$name"',
                     "unset 'a[$i]'", 'printf -v "$name" x', 'printf -v"$name" x', 'wait -n -p "$name"',
                     '[ -v "$name" ]', "test -v 'a[i]'", 'mapfile "$name"', 'getopts ab "$name"', 'command "read" "$n"',
                     "read a*", "unset a?", 'printf "$format" x')
        self.assert_approved('read -r -p "$prompt" -d "$end" a b', "unset a 'b[1]'", 'printf -v out %s "$x"',
                             'printf "%s\\n" "$x"', 'printf -- "$format" x', 'printf "a $b"', 'wait "$pid"',
                             'getopts "$letters" option "$@"',
                             'while IFS= read -r line; do echo "$line"; done < "$file"')


if __name__ == "__main__":
    unittest.main()
