"""`skip_prompts` approves what is proved harmless, and nothing else. No command here is run."""
import json
import os
import unittest

from looking import LookingTest

PROVED = r"""
mkdir -p foo/{a,b}
mkdir -p src/new && touch src/new/__init__.py
mkdir out && cd out && ls
cd src && git status --short
git -C src status
(cd src && ls)
ls {README.md,src}
for f in src/*.py; do wc -l "$f"; done
for f in src/*.py; do echo "== $f"; [ -f "$f" ] && head -n 3 "$f"; done
while read l; do echo "$l"; done < README.md
echo $(pwd) $PATH
wc -l $(git ls-files)
git ls-files | xargs wc -l
diff <(sort README.md) <(sort docs/guide.md)
X=1; echo $X
ls; echo "exit $?"
LC_ALL=C sort README.md | uniq -c
awk -F/ '{print $1}' README.md
awk 'NR>=2 && NR<=5' README.md
sed 's/o/0/' README.md
sed -n '/def /,/^$/p' src/app.py
nl -ba src/app.py | sed -n '1,5p'
find . -name '*.md' -exec wc -l {} +
find src -type f -name '*.py' | head -20 | xargs grep -n x
find . -maxdepth 2 -not -path './.git/*' -type d 2>/dev/null
grep -rn /api/ src docs
grep -rn x . --include=*.py
grep -r --exclude=.env x .
grep -rl x .
cat README.md 2>&1 | cut -d/ -f1 >/dev/null
cat .env.example inner/app.py
ls -la .env
timeout 5 ls
set -euo pipefail; printf '%s\n' "$(wc -l < README.md)"
if [ -d src ]; then echo yes; fi
[[ -n $HOME ]] && which git
git log --oneline -5
git log -p -n 1 -- src
git diff
git diff HEAD -- src/app.py
git show HEAD:src/app.py
git show --stat HEAD
BASE=$(git merge-base main HEAD); git diff $BASE HEAD
git branch -a && git stash list && git remote -v
git grep -n app -- src
git blame src/app.py
mkdir -p "my folder"
mkdir out; cd out; touch new
[[ -f README.md && ! -d "my folder" ]] && cat README.md
if [ $(wc -l < README.md) -gt 1 ]; then echo long; fi
for f in src/*.py; do echo "$f: $(wc -l < "$f")"; done
for f in src/*.py; do echo "${f##*/}"; head -n 1 "$f"; done
n=0; for i in {1..3}; do n=$((n + $i * 2)); done; echo $n
find . -maxdepth 2 -type f -name '*.txt' -exec cat {} +
find docs -type f | xargs wc -l
find src -name '*.py' -print0 | while IFS= read -r -d '' f; do wc -l "$f"; done
awk '/a|b/ { printf "%s | %s > \"\n", $1, $2 } NR > 5 { exit }' README.md
"""

LEFT_TO_THE_HOST = r"""
# Other programs, and other changes.
make
./ls
src/cat README.md
bash -c ls
sudo ls
env ls
curl -s localhost:1
sort --no-such-option README.md
sort -o new README.md
uniq README.md new
echo x > new
echo x >> README.md
ls &> new
ls >& new
ls > /dev/stdout
cat README.md | tee new
ls > >(cat)
sleep 1 &
date 010100002030
touch README.md
touch -r README.md new
mkdir -m 777 new
mkdir ../new
mkdir linked/new
mkdir -p .git/hooks/x
mkdir -p src/.git
mkdir -p .claude/skills
touch .mcp.json
touch dangling
touch ./-o; sort *
# Outside the project.
ls ..
ls ../Documents
ls linked
ls linked/
cat linked/thesis.txt
cat link*/thesis.txt
cat */thesis.txt
cat docs/*.txt
cat docs/note.txt
cat missing/../linked/thesis.txt
mkdir a; cat a/../linked/../Documents/thesis.txt
cat linked/../Documents/thesis.txt
cat ~/Documents/thesis.txt
cat < /etc/hostname
cat < /dev/tcp/localhost/1
cd .. && ls
cd linked && ls
cd
cd - && ls
cd missing; ls
false && mkdir a; cd a; cat linked/thesis.txt
mkdir a/b; cd a/b; cat linked/thesis.txt
touch a; cd a; cat .env
x="../*"; echo $x
for f in src/*; do echo ../*$(date); done
for f in src/*.py; do echo "$(cat "${f/src/..}")"; done
for f in src/*.py; do echo "${f/src/..}" | xargs cat; done
for f in src/*.py; do cat "$(echo "${f/src/..}")"; done
[[ -f ~/.bashrc ]]
[[ -d src && -f linked/thesis.txt ]]
x=..; [[ -d $x ]]
find docs -exec cat {} + -type f
find docs ! -type f -exec cat {} +
find docs -type f -o -exec cat {} +
find docs \( -type f -o -type l \) | xargs cat
ls .*
echo ~/Documents/*
echo linked/*
for f in ../*; do echo x; done
for f in linked/*; do echo "${f##*/}"; done
for f in src/*.py; do cat "${f/src/..}"; done
x='../*'; ls $x
[ -f /etc/hostname ]
[[ -f /etc/hostname ]]
grep -f /etc/hostname README.md
grep -R x docs
diff -r docs src
find -L . -name x
find .. -name x
find . -newer /etc/hostname
find docs -name '*.txt' -exec cat {} +
find . -name '*.txt' | xargs cat
find src -name '*.py' | grep -n x | xargs cat
find src -name '*.py' | sed s/src/../ | xargs cat
find src | (cd docs && xargs cat)
find spaced -type f | xargs cat
for f in spaced/*; do cat $f; done
cd dashed && sort *
cat $(cat README.md)
cat README.md | xargs cat
while read f; do cat "$f"; done < README.md
wc --files0-from=README.md
md5sum -c README.md
file -f README.md
ls -RL
xargs -a /etc/hostname echo
git -C .. status
git -C linked status
git diff /etc/hostname README.md
git --git-dir=../other log
# Secrets.
cat .env
cat .e*
cat *
cat innocent
head < .env
grep -c '^KEY=a' .env
grep -r KEY .
grep -r KEY
grep -r --label x KEY
grep -r --include='.e*' KEY .
find . -type f -exec cat {} +
find . -name '[|.]env' -exec cat {} +
find . -name '[[:punct:]]env' -exec cat {} +
find .env.example | while read -d x f; do cat "$f"; done
mkdir 'a .env'; cat $(find . -name 'a*')
find . -iname '.ENV' -exec cat {} +
find src -name none | xargs grep -r KEY
cat .npmrc
cat server.key
echo $GH_TOKEN
echo "${DATABASE_URL:0:9}"
false && EDITOR=x; echo $EDITOR
cat <<< "$EDITOR"
printenv
set
export -p
awk 'BEGIN { print ENVIRON["EDITOR"] }'
jq -n env
git config --list
# Code in a value or a script.
f() { ls; }; f
w=wc; $w README.md
eval ls
PATH=src ls
PATH=src; ls
path=src; ls
read PATH < README.md; ls
for PATH in src; do ls; done
printf -v PATH src; ls
LD_PRELOAD=x ls
EDITOR=x; git status
PAGER=tool git log -1
x=$(cat README.md); echo $((x))
x=1; read x < README.md; echo $((x))
x=1; read "x" < README.md; echo $((x))
x=1; command read x < README.md; echo $((x))
REPLY=1; read < README.md; echo $((REPLY))
x=1; for x in $(cat README.md); do echo $(($x)); done
x=1; y=$(cat README.md); x1=$y; echo $((x$x))
echo $((EDITOR))
x=1; echo $((x = 2)) $((x[0]))
x=$(cat README.md); [[ $x -gt 0 ]]
x=$(cat README.md); [ $x ]
x=$(cat README.md); test "$x" "$x"
x=$(cat README.md); echo ${x@P} ${!x}
RANDOM=$(cat README.md)
sed -n 'r /etc/hostname' README.md
sed 's/a/b/e' README.md
sed 'w new' README.md
sed 's/[[.].]/]/g' README.md
sed -i s/a/b/ README.md
sed -f README.md README.md
awk '{ system("x") }' README.md
awk '{ if (1) /"/; print | "sh" } #"' README.md
awk '{ print "a;}" > "new" }' README.md
awk '{ print $1 /2; x = "/"; print > "new" } # "' README.md
awk '/[/"]/ { print > "new" } /"/' README.md
awk '{ print /;/ > "new" }' README.md
awk 'BEGIN { getline x < "/etc/hostname"; print x }'
awk 'BEGIN { ARGV[1] = "/etc/hostname"; ARGC = 2 } 1'
find src -exec rm {} +
find src -execdir ls {} +
git -c core.fsmonitor=x status
git log --format=%GK
git log --help
git diff --output=new
git branch new
git fetch
git ls-remote
git remote show origin
git submodule status
git diff $(cat README.md)
"""


def commands(table):
    return [line for line in table.strip().splitlines() if not line.startswith("#")]


class SkipTest(LookingTest):
    def setUp(self):
        super().setUp()
        self.env["EDITOR"] = "vi"
        self.write("../.config/argvet/config.json", {"schema_version": 1, "skip_prompts": True})

    def answer(self, command, env=None, host="claude", tool_input=None, **fields):
        call = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(self.project), "permission_mode": "default",
                "tool_name": "Bash", "tool_input": {"command": command, **(tool_input or {})}, **fields}
        return self.argvet("hook", "--host", host, stdin=json.dumps(call), env={"SHELL": "/bin/bash", **(env or {})}).stdout

    def allowed(self, *lines, **options):
        wrong = [line for line in lines if '"permissionDecision":"allow"' not in self.answer(line, **options)]
        self.assertFalse(wrong)

    def left(self, *lines, **options):
        wrong = [line for line in lines if '"allow"' in self.answer(line, **options)]
        self.assertFalse(wrong)

    def permissions(self, file="../.claude/settings.json", **lists):
        self.write(file, {"permissions": lists})


class Proofs(SkipTest):
    def setUp(self):
        super().setUp()
        for name, text in [(".env", "KEY=abcdefgh1234\n"), (".env.example", "KEY=\n"), ("spaced/a .env", ""), ("dashed/-onew", "")]:
            self.write(name, text)
        for name, target in [("linked", "../Documents"), ("docs/note.txt", "../../Documents/thesis.txt"), ("inner", "src"),
                             ("dangling", "../new")]:
            (self.project / name).symlink_to(target)

    def test_what_is_proved(self):
        (self.project / "spaced/a .env").unlink()
        self.allowed(*commands(PROVED))

    def test_what_is_not(self):
        (self.project / "innocent").symlink_to(".env")
        self.write(".npmrc", "//example.invalid/:_authToken=abcdefgh1234\n")
        self.write("server.key", "-----BEGIN PRIVATE" + " KEY-----\n")
        self.left(*commands(LEFT_TO_THE_HOST))

    def test_zsh(self):
        zsh = {"SHELL": "/bin/zsh"}
        self.allowed("mkdir -p foo/{a,b}", "git diff HEAD", "printf '%s' a", env=zsh)
        self.left("ls *(e:x:)", "cat ^x", "cat =ls", "< README.md", "printf %d 'a[$(x)]'", "x=a; echo $x[x]", "x=a; echo $~x",
                  "x=a; echo ${(e)x}", env=zsh)

    def test_ripgrep_leaves_out_what_is_hidden_or_ignored(self):
        self.write("../bin/rg", "")
        (self.project / "spaced/a .env").unlink()
        env = {"PATH": f"{self.home}/bin:{self.env['PATH']}"}
        self.allowed("rg KEY", "rg -n KEY -g '*.py' .", "rg --files", env=env)
        self.left("rg -uu KEY", "rg -g '.*' KEY", "rg -g .env KEY", "rg KEY .env", "rg -L KEY", "rg --pre x KEY", env=env)
        self.left("rg KEY", env=env | {"RIPGREP_CONFIG_PATH": "/x"})
        self.write(".ignore", "!.env\n")
        self.left("rg KEY", env=env)


class Surroundings(SkipTest):
    def test_only_claude_code_in_a_mode_that_prompts(self):
        self.allowed("ls", permission_mode="acceptEdits")
        for mode in ("plan", "dontAsk", "auto", ""):
            self.left("ls", permission_mode=mode)
        for host in ("codex", "qwen", "copilot", "gemini"):
            self.left("ls", host=host)
        self.left("ls", tool_input={"dangerouslyDisableSandbox": True})
        self.left("ls", tool_name="Monitor")

    def test_a_project_can_only_turn_it_off(self):
        self.write(".argvet.json", {"schema_version": 1, "skip_prompts": False})
        self.left("ls")
        self.write("../.config/argvet/config.json", {"schema_version": 1})
        self.write(".argvet.json", {"schema_version": 1, "skip_prompts": True, "saves": False})
        self.commit("Configure")
        self.argvet("trust")
        self.left("ls")

    def test_a_described_program_or_a_finding_proves_nothing(self):
        self.write(".argvet.json", {"schema_version": 1, "programs": {"tool": "true"}, "entries": {"no-du": {
            "tier": "warn", "why": "It is slow.", "successor": "Wait.", "pattern": {"command": "du"}}}})
        self.commit("Configure")
        self.allowed("ls")
        self.left("tool", "du")

    def test_the_project_is_where_the_agent_was_started(self):
        self.left("ls", cwd=str(self.home))
        self.left("ls", cwd=str(self.home / "Documents"))
        started = {"CLAUDE_PROJECT_DIR": str(self.project / "src")}
        self.allowed("ls", cwd=str(self.project / "src"), env=started)
        self.left("ls ..", cwd=str(self.project / "src"), env=started)
        self.left("ls", env=started)

    def test_the_environment(self):
        self.write("tools/wc", "").chmod(0o755)
        for name, value, command in [
                ("PATH", f"{self.project}/tools:{os.environ['PATH']}", "wc README.md"), ("PATH", f":{os.environ['PATH']}", "ls"),
                ("BASH_FUNC_ls%%", "() { x; }", "ls"), ("BASH_ENV", "x", "ls"), ("CDPATH", "..", "cd src"),
                ("GIT_DIR", "/x", "git status"), ("GIT_EXTERNAL_DIFF", "x", "git diff"), ("GIT_PAGER", "x", "git log"),
                ("GIT_CONFIG_PARAMETERS", "'core.fsmonitor=x'", "git status")]:
            self.allowed(command)
            self.left(command, env={name: value})


class Git(SkipTest):
    def test_settings_that_start_a_program(self):
        for key, value in [("core.fsmonitor", "./x"), ("diff.external", "x"), ("diff.a.textconv", "x"), ("diff.a.command", "x"),
                           ("core.pager", "x"), ("pager.log", "x"), ("log.showSignature", "true"), ("format.pretty", "%GK"),
                           ("remote.origin.promisor", "true"), ("core.worktree", "../../Documents")]:
            with self.subTest(key):
                self.git("config", key, value)
                self.left("git log -1")
                self.allowed("ls")
                self.git("config", "--unset", key)
        self.write("../.gitconfig", "[include]\npath = more\n")
        self.allowed("git status")
        self.write("../more", "[core]\nfsmonitor = x\n")
        self.left("git status")

    def test_a_filter_counts_where_a_file_has_it(self):
        self.git("config", "filter.big.clean", "false")
        self.allowed("git status")
        self.write(".gitattributes", "*.md filter=big\n")
        self.left("git status")

    def test_hooks_submodules_and_bare_repositories(self):
        self.git("config", "core.hooksPath", "docs")
        self.allowed("git status")
        hook = self.write("docs/post-index-change", "")
        self.left("git status")
        hook.unlink()
        self.git("init", "-q", "--bare", "bare")
        self.left("cd bare && git log", "git -C bare/refs log")
        self.git("init", "-q", "module")
        self.git("commit", "--allow-empty", "-m", "Start", cwd=self.project / "module")
        self.git("add", "module")
        self.allowed("git status")
        self.git("config", "core.fsmonitor", "x", cwd=self.project / "module")
        self.left("git status")

    def test_a_secret_in_the_history_or_in_an_address(self):
        self.write(".env", "KEY=abcdefgh1234\n")
        self.git("add", "-f", ".env")
        blob = self.git("rev-parse", ":.env").strip()
        self.left("git diff --cached", "git status -v", "git grep KEY", "git show :.env")
        self.commit("Leak")
        self.git("tag", "-am", "Leak", "v1")
        self.git("rm", "-q", ".env")
        self.commit("Mend")
        self.write("README.md", "more\n")
        self.commit("Go on")
        self.allowed("git show", "git log -p -1", "git log -p -- src", "git log --stat", "git diff HEAD~1", "git show --stat HEAD~1")
        self.left("git show HEAD~1", "git log -p", "git log -p -2", "git log -p -1 --skip 1", "git log -p -1 --grep Leak",
                  "git diff HEAD~2", "git show HEAD~2:.env", f"git show --stat {blob}", "git log -L1,1:.env", "git blame HEAD~2 .env",
                  "git grep KEY HEAD~2", "git diff $(git rev-parse HEAD~2)", "git reflog -p", "git show v1",
                  "git show --src-prefix --stat HEAD~1", "git show --stat -p HEAD~1")
        self.git("remote", "add", "origin", "https://me:abcdefgh1234@example.invalid/a")
        self.left("git remote -v", "git config remote.origin.url", "cat .git/config", "grep -r url .")


class UsersRules(SkipTest):
    def test_commands(self):
        for rule, stopped, free in [
                ("Bash(wc *)", ["wc", "/usr/bin/wc README.md", "find src -exec wc {} +", "echo $(wc README.md)"], "ls"),
                ("Bash(git log:*)", ["c=log; git $c -1", "git -C src log", "git --no-pager log"], "git status"),
                ("Bash(cat README.md)", ["cat READ*.md", "f=README.md; cat $f", "cat README.{md,md}; cat 'README.md'"], "cat src/app.py"),
                ("Bash(* docs/*)", ["ls {src,docs/api}"], "ls src"), ("Bash", ["ls"], None)]:
            for kind in ("deny", "ask"):
                with self.subTest(rule):
                    self.permissions(**{kind: [rule]})
                    self.left(*stopped)
                    self.allowed(*filter(None, [free]))

    def test_paths(self):
        for rule in ("Read(./docs/**)", "Read(guide.md)", "Read(/docs)", f"Read(/{self.project}/docs/*.md)", "Read(~/project/docs/)"):
            with self.subTest(rule):
                self.permissions(".claude/settings.local.json", deny=[rule, "Edit(out/**)"])
                self.left("f=docs/guide.md; cat $f", "cat */*.md", "grep -r x .", "git show HEAD:docs/guide.md", "git show",
                          "cd docs && cat guide.md", "mkdir -p {src,out}/a")
                self.left("cat ../docs/guide.md", cwd=str(self.project / "src"))
                self.allowed("cat src/app.py", "mkdir src/a")

    def test_a_file_that_cannot_be_read_may_hold_any(self):
        self.write("../.claude/settings.json", "{")
        self.left("ls")

    def test_the_approver_leaves_questions_and_plans_to_the_person(self):
        self.permissions(ask=["Bash(make *)", "Edit(docs/**)"], deny=["Bash(ninja *)"])
        request = {"hook_event_name": "PermissionRequest"}
        self.assertIn('"behavior":"allow"', self.answer("touch new", **request))
        self.assertEqual(self.answer("touch new", permission_mode="plan", **request), "")
        for command in ("make all", "echo all | xargs make", "touch docs/new"):
            self.assertEqual(self.answer(command, **request), "", command)
        self.assertIn('"behavior":"deny"', self.answer("timeout 5 ninja", **request))
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call",
                "params": {"name": "approve", "arguments": {"tool_name": "Bash", "input": {"command": "make all"}}}}
        self.assertIn("host-rule-applies", self.argvet("approve", "--dir", ".", stdin=json.dumps(call) + "\n").stdout)


class Commands(SkipTest):
    def test_install_sets_it_and_keeps_the_rest(self):
        path = self.write("../.config/argvet/config.json", '{\n\t"schema_version": 1\n}\n')
        self.argvet("install", "claude", "--skip-prompts", "--dry-run")
        self.argvet("install", "claude")
        self.left("ls")
        self.assertEqual(self.argvet("install", "claude", "--skip-prompts").returncode, 0)
        self.assertEqual(path.read_text(), '{\n\t"schema_version": 1,\n\t"skip_prompts": true\n}\n')
        self.allowed("ls")

    def test_history_counts_the_proofs(self):
        calls = [{"type": "tool_use", "name": "Bash", "id": text, "input": {"command": text}} for text in ("mkdir a{1,2}", "make", "ls /")]
        self.write("../.claude/projects/p/s.jsonl", {"type": "assistant", "cwd": "/work/app", "message": {"content": calls}})
        summary = self.argvet("batch", "--history").stdout
        self.assertIn("saved up to 1 prompt ", summary)
        self.assertIn("without a workspace", summary)
        lines = self.argvet("batch", "--history", "--skip-prompts", "--format", "jsonl").stdout.splitlines()
        self.assertEqual([(line["proved"], line.get("unproved")) for line in map(json.loads, lines)],
                         [(True, None), (False, "it runs make"), (False, "it reaches outside the project")])


if __name__ == "__main__":
    unittest.main()
