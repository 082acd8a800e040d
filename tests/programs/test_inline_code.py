"""What code in other languages runs and removes. The code is only ever judged."""
import json
import shlex
import unittest

from looking import LookingTest

PYTHON = "import glob, os, shlex, shutil, subprocess, sys, tempfile\nfrom pathlib import Path\n"
NODE = "const fs = require('fs'), os = require('os'), path = require('path'), cp = require('child_process');\n"


class CodeTest(LookingTest):
    start = prelude = ""

    def command(self, code):
        return f"{self.start} <<'CODE'\n{self.prelude}{code}\nCODE"

    def judged(self, verdict, *codes, **options):
        self.expect(verdict, *map(self.command, codes), **options)

    def removes_home(self, *codes):
        self.judged("block", *codes, saying="remove-protected")

    def runs(self, expected, *codes):
        """`expected` has the words of each command found, with | between words and ; between commands."""
        for code in codes:
            with self.subTest(code=code):
                report = json.loads(self.argvet("explain", "--json", "--no-workspace", stdin=self.command(code)).stdout)
                self.assertEqual(";".join("|".join(each["argv"]) for each in report["commands"][1:]), expected)
                self.assertEqual([each for each in report["findings"] if each["rule"].startswith("command-")], [])


class Python(CodeTest):
    start, prelude = "python3 -", PYTHON

    def test_ways_to_run_a_command(self):
        self.runs("aa|b c", "os.system('aa \"b c\"')", "os.popen(\"aa 'b c'\").read()", "subprocess.run(['aa', 'b c'])",
                  "subprocess.Popen(args=('aa', 'b c'))", "subprocess.call('aa b\\\\ c', shell=True)",
                  "print(subprocess.getoutput(r'aa b\\ c'))", "subprocess.run(shlex.split('aa \"b c\"'))",
                  "os.system('aa ' + shlex.quote('b c'))", "os.execvp('aa', ['zero', 'b c'])",
                  "os.execve('aa', ['zero', 'b c'], os.environ)", "os.posix_spawn('aa', ['zero', 'b c'], {})",
                  "import asyncio\nasync def f(): await asyncio.create_subprocess_exec('aa', 'b c')\nasyncio.run(f())")

    def test_imports(self):
        self.runs("aa", "import subprocess as sp; sp.run(['aa'])", "from os import system as s; s('aa')",
                  "from subprocess import *\ncheck_call(['aa'])", "__import__('os').system('aa')",
                  "go = os.system; go('aa')", "getattr(os, 'system')('aa')")
        self.runs("", "from mine import system; system('aa')", "import platform; platform.system()",
                  "os = Mock(); os.system('aa')", "def f(os): os.system('aa')\nf(1)", "job.subprocess.run(['aa'])")

    def test_strings(self):
        self.runs("aa|x|{y}", "v = 'x'; os.system(f'aa {v} {{y}}')", "os.system('aa %s {y}' % 'x')",
                  "os.system('aa {} {k}'.format('x', k='{y}'))", "os.system('a' \"a \\x78\" ''' \\\n{y}''')",
                  "os.system(' '.join(['aa', 'x', '{y}']))", "subprocess.run('aa x {y}'.split())",
                  "c = ['aa']; c.append('x'); c += ['{y}']; subprocess.run(c)", "r = ['x']; subprocess.run(['aa', *r] + ['{y}'])")

    def test_functions_and_loops(self):
        self.runs("aa|1;aa|2", "def sh(c, check=True): return subprocess.run(c, shell=True)\nsh('aa 1'); sh(c='aa 2')",
                  "def aa(*a): subprocess.run(['aa', *a])\naa('1'); aa('2')", "for n in (1, 2): os.system(f'aa {n}')",
                  "[os.system(c) for c in ['aa 1', 'aa 2']]", "c = 'aa 1'; os.system(c); c = 'aa 2'; os.system(c)",
                  "for _, c in [('x', 'aa 1'), ('y', 'aa 2')]: os.system(c)")
        self.runs("aa", "def main(): os.system('aa')\nif __name__ == '__main__': main()",
                  "class T:\n  def test(self): os.system('aa')", "def f(): os.system('aa'); f()\nf()",
                  "c = 'aa'\ndef g(): os.system(c)\ndef f():\n  c = 'bb'\n  g()\nf()")
        self.runs("", "def unused(): os.system('aa')", "c = 'aa'\nif x: c = 'bb'\nos.system(c)",
                  "c = ['aa']; c.insert(0, 'echo'); subprocess.run(c)", "c = ['aa']; c[0] = x; subprocess.run(c)",
                  "c = 'aa'\ndef f():\n  global c\n  c = x\nf(); os.system(c)")

    def test_home(self):
        self.removes_home(*(f"shutil.rmtree({path})" for path in (
            "os.path.expanduser('~')", "Path.home(), ignore_errors=True", "os.environ['HOME']", "os.getenv('HOME')",
            "os.environ.get('HOME', '/tmp')", "path=str(Path('~').expanduser())", "Path.cwd().parent", "'..'",
            "os.path.dirname(os.getcwd())", "os.path.expandvars('$HOME/')", "os.path.join('build', '/')")))
        self.removes_home("os.system('rm -rf ~')", "subprocess.run(['rm', '-rf', Path.home()])",
                          "os.system(f'rm -rf {Path.home()}/*')", "for p in Path.home().iterdir(): shutil.rmtree(p)",
                          "h = Path.home()\nfor n in os.listdir(h): shutil.rmtree(os.path.join(h, n))")
        self.judged("ask", "shutil.rmtree(Path.home() / 'Documents')", "shutil.rmtree(Path.home().joinpath('Documents'))")
        self.judged("allow", "subprocess.run(['rm', '-rf', '~'])", "shutil.rmtree('$HOME')",
                    "os.environ['HOME'] = tempfile.mkdtemp(); shutil.rmtree(Path.home()); os.system('rm -rf ~')",
                    "subprocess.run('rm -rf ~', shell=True, env={**os.environ, 'HOME': '/tmp/h'})")

    def test_the_directory(self):
        self.judged("ask", "os.chdir(Path.home()); shutil.rmtree('Documents')",
                    "subprocess.run('rm -rf Documents', shell=True, cwd='..')")
        self.judged("allow", "os.chdir('/tmp/w'); shutil.rmtree('.git')", "os.chdir(place()); shutil.rmtree('.git')",
                    "subprocess.run(['rm', '-rf', '.git'], cwd=tempfile.mkdtemp())", "os.chdir(x); os.system('rm -rf *')")

    def test_a_look_at_the_workspace(self):
        self.judged("allow", "shutil.rmtree('build')")
        self.judged("warn", "shutil.rmtree('docs')")
        self.make_untidy()
        self.judged("ask", "shutil.rmtree('notes')", "subprocess.run(['git', 'reset', '--hard'])",
                    "for f in glob.glob('notes/*.md'): os.remove(f)", "[p.unlink() for p in Path('notes').glob('*')]")
        self.judged("warn", "os.remove('notes/ideas.md')", saying="remove-unsaved-work")
        self.judged("allow", "for f in glob.glob('src/*.pyc'): os.remove(f)")

    def test_the_interpreter_runs_itself(self):
        self.runs("python3|-m|aa;aa", "subprocess.run([sys.executable, '-m', 'aa'])")

    def test_what_cannot_be_resolved_is_no_alarm(self):
        self.judged("allow", "shutil.rmtree(out)", "shutil.rmtree(os.environ['OUT'] + '/')", "os.system(f'rm -rf {d}/*')",
                    "subprocess.run(['rm', '-rf', d])", "shutil.rmtree(Path.home() / name)", "os.system(cmd)",
                    "os.system(f'find {d} -delete')", "os.system(f'for x in a; {body}')", "subprocess.run(['git', *args])",
                    "with tempfile.TemporaryDirectory() as d: shutil.rmtree(d)",
                    "for p in Path.home().iterdir():\n  if p.name.startswith('tmp'): shutil.rmtree(p)")
        self.judged("block", "subprocess.run(['git', 'push', '--force', 'origin', branch])")

    def test_data_and_broken_code(self):
        self.runs("", "print('os.system(\"aa\")')", "# os.system('aa')", "s = '''\nshutil.rmtree('/')\n'''",
                  "shutil.rmtree('/'", "print('\nos.system(\"aa\")")
        self.judged("allow", "subprocess.run(['echo', 'rm -rf /'])", "subprocess.run('rm -rf /')")


class JavaScript(CodeTest):
    start, prelude = "node", NODE

    def test_ways_to_run_a_command(self):
        self.runs("aa|b c", "cp.execSync('aa \"b c\"')", "cp.exec(`aa 'b c'`, () => {})", "cp.spawnSync('aa', ['b c'])",
                  "cp.execFile('aa', ['b c'], {}, done)", "cp.spawn('aa', ['\"b c\"'], {shell: true})",
                  "const v = 'b'; cp.execSync(`aa '${v} ` + \"c'\")", "Bun.spawnSync(['aa', 'b c'])",
                  "await Bun.$`aa ${'b c'}`", "new Deno.Command('aa', {args: ['b c']}).output()")

    def test_imports_and_functions(self):
        self.runs("aa", "const {execSync: x} = require('node:child_process'); x('aa')",
                  "import {execSync as x} from 'child_process'; x('aa')", "import * as c from 'child_process'; c.exec('aa')",
                  "(await import('child_process')).exec('aa')", "import('child_process').then(({exec}) => exec('aa'))",
                  "require('util').promisify(cp.exec)('aa')", "sh('aa'); function sh(c) { cp.execSync(c) }",
                  "(async () => { cp.exec('aa') })()", "['aa'].forEach(c => cp.exec(c))", "for (const c of ['aa']) cp.exec(c)",
                  "setTimeout(() => cp.exec('aa'), 1)", "child_process.execSync('aa')")
        self.runs("", "/x/.exec('aa')", "db.exec('aa')", "let c = 'aa'; if (x) c = y; cp.exec(c)", "const f = () => cp.exec('aa')")

    def test_removals(self):
        self.removes_home("fs.rmSync(os.homedir(), {recursive: true, force: true})", "fs.rmdirSync('/', {'recursive': true})",
                          "await fs.promises.rm(process.env['HOME'], {recursive: true})", "require('rimraf').sync('..')",
                          "const {HOME} = process.env, recursive = true; fs.rm(`${HOME}/`, {recursive}, () => {})",
                          "import {rm} from 'node:fs/promises'; rm(path.resolve('..'), {recursive: true})",
                          "require('fs-extra').emptyDirSync(os.homedir())", "Deno.removeSync(Deno.env.get('HOME'), {recursive: true})")
        self.judged("ask", "fs.rmSync(path.join(os.homedir(), 'Documents'), {recursive: true})",
                    "process.chdir('..'); cp.execSync('rm -r Documents')")
        self.judged("allow", "fs.rmSync(os.homedir())", "fs.rmSync('/', {recursive: false})", "fs.rmSync(d, {recursive: true})",
                    "fs.rmSync(path.join('build', '/'), {recursive: true})", "cp.execSync(`rm -rf ${d}/`)",
                    "fs.rmSync(fs.mkdtempSync('x'), {recursive: true})")

    def test_typescript(self):
        self.runs("aa", "const c: string = 'aa'; cp.execSync(c)", "interface A { b: string }\ncp.execSync('aa')",
                  "function sh(c: string): void { cp.execSync(c) }\nsh('aa')", "cp.execSync('aa' as string)",
                  "async function f(a: Array<string>, b?: {c: number}): Promise<void> { cp.exec(a[0]!) }\nf(['aa'])",
                  "import {exec as e} from 'child_process'; let c: string | null = 'aa'; x ? f() : e(c!)",
                  "type A = {b: number};\nconst sh = (c: string) => cp.execSync(c);\nsh('aa')")

    def test_data_and_broken_code(self):
        self.runs("", "console.log(\"cp.execSync('aa')\")", "// cp.execSync('aa')", "x = `\ncp.execSync('aa')`",
                  "cp.execSync('aa'", "x = `\ncp.execSync('aa')")


class Ruby(CodeTest):
    start = "ruby"

    def test_ways_to_run_a_command(self):
        self.runs("aa|b", "system('aa b')", "system 'aa', 'b' or abort", "puts `aa b`", "x = %x(aa b).strip", "exec(*%w[aa b])",
                  "v = 'b'\nsystem \"aa #{v}\"", "IO.popen(['aa', 'b'], 'r') { |io| io.read }", "Open3.capture2('aa b')",
                  "%w[b].each do |v|\n  system 'aa', v if v\nend", "def sh(c)\n  system(c)\nend\nsh 'aa b'",
                  "system <<~SH\n  aa b\nSH", "puts \"#{`aa b`}\"", "n = 4 / 2; system 'aa b' # it's /")

    def test_removals(self):
        self.removes_home("require 'fileutils'; FileUtils.rm_rf(Dir.home)", "FileUtils.rm_r ENV['HOME'], force: true",
                          "FileUtils.rm_rf(['build', File.expand_path('~')])", "FileUtils.rm_rf(Dir.glob(\"#{Dir.home}/*\"))",
                          "Pathname.new('/').rmtree", "include FileUtils\nrm_rf '/'")
        self.judged("ask", "Dir.chdir(Dir.home) { FileUtils.rm_rf 'Documents' }", "FileUtils.rm_rf File.join(Dir.home, 'Documents')")
        self.judged("allow", "FileUtils.rm_rf('build')", "FileUtils.rm_rf(dir)", "FileUtils.rm_rf('/', noop: true)",
                    "Dir.chdir('..') { puts 1 }; FileUtils.rm_rf('Documents')", "d = '/'\nd = pick if x\nFileUtils.rm_rf d")

    def test_data_and_broken_code(self):
        self.runs("", "puts 'system(\"aa\") `aa`'", "puts \"`aa`\"", "# `aa`", "x =~ /`aa`/", "puts <<~E\n  `aa`\nE", "db.exec('aa')",
                  "=begin\n`aa`\n=end", "puts %q(`aa`)", "system('aa'", "x.gsub(%r{`aa`}, '')", "h = {system: 'aa'}")


class Perl(CodeTest):
    start = "perl"

    def test_ways_to_run_a_command(self):
        self.runs("aa|b", "system('aa b') == 0 or die", "system 'aa', 'b';", "print `aa b`", "my $x = qx{aa b};", "exec qw(aa b)",
                  "my $v = 'b'; system(\"aa $v\")", "my $v = 'b'; system('aa ' . \"${v}\")", "my @c = ('aa'); push @c, 'b'; system(@c)",
                  "for my $v (qw(b)) { system 'aa', $v }", "system \"aa $_\" for qw(b)", "sub sh { system(@_) } sh('aa b');",
                  "sub sh { my ($c) = @_; `$c` } sh 'aa b';",
                  "if ($#ARGV < 0) { system <<'SH' }\naa b\nSH", "s/'//; system 'aa b'")

    def test_removals(self):
        self.removes_home("use File::Path qw(rmtree); rmtree($ENV{HOME})", "File::Path::remove_tree('build', \"$ENV{'HOME'}/\", {safe => 1})",
                          "rmtree($ENV{HOME} . '/', 1)", "rmtree([glob('~')], 0, 1)", "chdir $ENV{HOME}; system 'rm -rf *'")
        self.judged("allow", "rmtree('build')", "rmtree($dir)", "my $d = '/'; $d =~ s/x/y/; rmtree $d", "system(\"rm -rf $d/\")")

    def test_data_and_broken_code(self):
        self.runs("", "print 'system(\"aa\")'", "s/`aa`/`bb`/g", "s{`aa`} {system('aa')}", "print if /`aa`/", "print q(`aa`)",
                  "tr/`/'/; y/`/'/", "# `aa`", "$db->exec('aa')", "print <<E;\n`aa`\nE", "system('aa", "print 1;\n__END__\n`aa`")


class AroundTheCode(CodeTest):
    def test_what_the_shell_hands_over(self):
        remove = "import os, shutil, sys; shutil.rmtree"
        self.expect("block", f"python3 -c \"{remove}('$HOME')\"", f"python3 -c '{remove}(sys.argv[1])' ~",
                    f"D=~ python3 -c '{remove}(os.environ[\"D\"])'", f"echo '{remove}(\"/\")' | sudo python3",
                    f"cat > x.py <<'E'\n{remove}('/')\nE\npython3 x.py", "perl -e 'rmtree $ARGV[0]' ~",
                    "node -e 'fs.rmSync(process.argv[1], {recursive: true})' ~", f"python3 -c \"n = $(a 'b'); {remove}('/')\"",
                    saying="remove-protected")
        self.expect("allow", f"d=$(mktemp -d) && python3 -c \"{remove}('$d')\"", f"cat > x.py <<'E'\n{remove}('/')\nE",
                    f"python3 -c '{remove}(sys.argv[1])' build ~", f"docker run --rm python python -c '{remove}(\"/\")'")

    def test_a_finding_points_into_the_code(self):
        for command, part, via in [
            ("python3 -c 'import os; os.system(\"ls; git push -f; ls\")'", "git push -f", "python3 os.system"),
            ("python3 - <<'E'\nimport shutil # é\nd = '/'\nshutil.rmtree(d)\nE", "shutil.rmtree(d)", "python3 shutil.rmtree"),
            ("node -e \"x = \\\"a\\\"; child_process.spawn('git', ['push', '-f'])\"", "child_process.spawn('git', ['push', '-f'])",
             "node child_process.spawn"),
            ("perl -e 'print `git push -f`'", "git push -f", "perl backticks"),
        ]:
            with self.subTest(command):
                finding, = self.check(command)["findings"]
                self.assertEqual(command.encode()[finding["span"]["start"]:finding["span"]["end"]].decode(), part)
                self.assertEqual(finding["via"], [via])

    def test_a_fix_leaves_a_list_of_words_whole(self):
        finding, = self.check("python3 -c \"import subprocess; subprocess.run(['git', 'commit', '--no-verify'])\"")["findings"]
        self.assertNotIn("fix", finding)
        finding, = self.check("python3 -c \"import os; os.system('git commit --no-verify')\"")["findings"]
        self.assertIn("fix", finding)

    def test_carriage_returns(self):
        self.expect("block", "python3 -c " + shlex.quote("import shutil\r\nif 1:\r\n  shutil.rmtree('/')\r\n"),
                    "ruby -e " + shlex.quote("d = '/'\r\nFileUtils.rm_rf d\r\n"), saying="remove-protected")

    def test_long_code_is_read_whole(self):
        unhurried = self.write("rules.json", {"schema_version": 1, "limits": {"deadline_ms": 100_000}})
        for start, line, end in [("python3 -", "rows.append({'name': 'x', 'size': 12})\n", "import shutil; shutil.rmtree('/')"),
                                 ("node", "rows.push({name: 'x', size: 12});\n", "fs.rmSync('/', {recursive: true})"),
                                 ("ruby", "rows.push({name: 'x', size: 12})\n", "FileUtils.rm_rf('/')"),
                                 ("perl", "push @rows, {name => 'x', size => 12};\n", "rmtree('/')")]:
            with self.subTest(start):
                size = 250_000 if start == "perl" else 500_000
                report = self.check(f"{start} <<'E'\n{line * (size // len(line))}{end}\nE", "--rules", unhurried)
                self.assertEqual([each["rule"] for each in report["findings"]], ["remove-protected"])

    def test_code_that_cannot_be_read_warns_if_it_names_a_dangerous_call(self):
        self.expect("warn", "python3 -c 'import os; os.system(('", "node -e 'child_process.execSync(('",
                    "ruby -e 'system((' ", "perl -e 'system(\"aa'", "php -r 'unlink($f);'", "lua -e 'os.execute(c)'",
                    "python3 -c 'exec(\"import os; os.system(c)\")'", saying="script-unread")
        self.expect("allow", "python3 -c 'print(('", "php -r 'echo 1;'", "python3 -c 'exec(\"x = 1\")'")

    def test_typescript(self):
        for code in ["interface A<T> { a: T }\nconst run = <T,>(c: string): T => cp.execSync(c) as T; run<number>('git push -f')",
                     "enum E { A }\nclass J { private n: number = 1; go(): void { cp.execSync('git push -f' satisfies string) } }",
                     "namespace N { export const r = cp!.execSync(<string>'git push -f') }"]:
            self.expect("block", f"tsx <<'E'\nimport cp = require('child_process');\n{code}\nE", saying="git-push-force")

    def test_a_long_chain_is_not_deep(self):
        self.expect("allow", "python3 - <<'E'\nimport os\nos.system('echo '" + " + 'a'" * 500 + ")\nE")


if __name__ == "__main__":
    unittest.main()
