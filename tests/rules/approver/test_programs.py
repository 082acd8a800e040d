"""What the approver lets a command run."""
import unittest

from approver import ApproverTest


class Programs(ApproverTest):
    def test_a_program_that_the_line_does_not_name(self):
        self.assert_refused("program-unfixed", "$TOOL", "tool=ls; $tool", '"$dir/tool"', "`echo ls`", "l?", "./bin/*",
                            'timeout 5 "$tool"', "bash -c '$tool'", 'bash -c "$line"', 'bash -c "echo $text"',
                            'eval "$(tool env)"', "tool | bash", 'source "$file"', 'bash "$file"', "source <(tool)")
        self.assert_approved("~/bin/tool", '"$HOME/bin/tool"', "'l's", "[ -f a ]", "bash -c 'echo \"$text\"'",
                             "source .venv/bin/activate", "bash <<'EOF'\nls\nEOF", "a=1", "> out", 'command -v "$tool"')

    def test_inline_code(self):
        self.assert_refused("inline-code-unjudged", "python3 -c 'print(1)'", "env A=1 uv run python -c pass",
                            "perl -pe 1 a", "ruby -e 1", "php -r '1;'", "node -p 1", "deno eval 1", "echo 1 | python3",
                            "python3 - <<'EOF'\nprint(1)\nEOF", "tool | node", "python3 <(tool)")
        self.assert_approved("python3 tool.py -c a", "python3 -m json.tool < a", "tool | python3 tool.py", "sh -c ls",
                             "node --version", "jq .a b.json", "sqlite3 a.db 'select 1'")

    def test_inline_code_for_rarer_interpreters(self):
        self.assert_refused("inline-code-unjudged", "R -e 1", "pwsh -NoProfile -Command ls", "erl -noshell -eval 1",
                            "guile -c 1", "emacs --batch --eval 1", "expect -c 1", "tclsh <<< 1", "swift -e 1",
                            "gdb -batch -ex 'shell ls' a.out", "lldb -o run a.out", "python3 -m timeit 'f()'")
        self.assert_approved("R CMD check .", "pwsh -File a.ps1", "swift build -c release", "tclsh a.tcl < a",
                             "gdb --version", "gdb --args a.out -o b")

    def test_inline_code_for_the_console_of_a_framework(self):
        self.assert_refused("inline-code-unjudged", "bin/rails runner 'p 1'", "python manage.py shell -c 'print(1)'",
                            "echo 1 | php artisan tinker")
        self.assert_approved("bin/rails runner a.rb", "python manage.py shell < a.py", "python manage.py test")

    def test_variables_that_decide_what_bash_runs(self):
        self.assert_refused("alias-defined", "BASH_ALIASES[0]=id", "BASH_CMDS=(ls ./tool)")
        self.assert_refused("program-unfixed", "BASH_ENV=a bash -c ls", "PS4='$(id)'; set -x; ls")
        self.assert_approved("MAPS4=1 ls", "grep BASH_ENV a")

    def test_commands_inside_awk_sed_and_tar(self):
        self.assert_refused("inline-code-unjudged", "awk '{ system($0) }' a", "awk '{ print | \"sh\" }' a",
                            "gawk 'BEGIN { \"date\" | getline d }'", 'awk "$program" a', "sed e a", "sed -n '1e date' a",
                            "sed -e p -e 's|a|b|ge' a", "sed '/x/{p;e\n}' a", 'sed "$script" a',
                            "tar -cf a.tar -I ./zip src", "tar -tf a.tar --checkpoint-action=exec=date",
                            "tar cf a.tar --use-compress-program=./zip src")
        self.assert_approved("awk -F'|' '/a|b/ || $1 > 2 { print \"system(x) | y\" }' a", "awk '{ print $1 / 2 }' a",
                             "sed -n '/e/p; s/e/e/g; y/e/f/' a", "sed '1i e' a", "sed 's/[/]e/x/' a", "sed -e 1d a",
                             "tar czf a.tgz src", "tar -tf a.tar")

    def test_aliases(self):
        self.assert_refused("alias-defined", "alias ls=id", 'alias "$definition"', "builtin alias a=b")

    def test_git_configuration(self):
        self.assert_refused("git-config-global", "git config --global user.name x", "git config --system a.b c",
                            "git config --glob --add a.b c", "git config -f ~/.gitconfig a.b c",
                            "git config unset --global a.b")
        self.assert_refused("git-config-starts-program", "git config core.fsmonitor ./x", "git config Core.Editor vi",
                            "git config set filter.a.clean ./x", "git config include.path ../x", 'git config "$key" x',
                            "git config -e", "git -c diff.external=./x diff", 'git -c "$setting" log',
                            "git --config-env=core.pager=P log", "git clone -c core.sshCommand=./x a b",
                            "git fetch --upload-pack=./x", "export GIT_PAGER=./x; git log", "EDITOR=./x git commit",
                            "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.pager GIT_CONFIG_VALUE_0=./x git log")
        self.assert_approved("git config user.email a@example.com", "git config --global --list", "git config core.pager",
                             "git config --unset core.pager", "git -c core.pager=cat log", "GIT_PAGER= git log",
                             'git -c user.name="$name" commit -m x', "git switch -c alias.x")

    def test_an_unquoted_parenthesis_inside_a_word(self):
        self.assert_refused("word-holds-parenthesis", "ls *(.)", "ls a@(b|c)", 'echo "$(ls *(e:id:))"', "ls ${a:-b(c)}",
                            "[[ -n *(#qe:id:) ]]")
        self.assert_refused("command-unparsable", "ls x(.)", "ls a(:A)")
        self.assert_approved("ls 'a(b)' a\\(b\\) \"c(d)\"", "a=(1 2); f() { ls; }", "diff <(ls) <(ls $(pwd))",
                             "[[ ( $a =~ ^(b|c)$ ) ]]", "cat <<EOF\nf(x)\nEOF", "echo $((2 * (1 + 1))) ${a:(-1)}")

    def test_a_quoted_brace_closes_no_group(self):
        self.assert_approved("{ '}'; ls; }")
        self.assert_refused("command-unparsable", "{ ls; '}'", "ls; }; { ls")
        self.assert_refused("program-unfixed", 'tool | { }""; bash; }')


if __name__ == "__main__":
    unittest.main()
