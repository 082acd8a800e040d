"""The scripts that a command runs are read and judged."""
import json
import os
import unittest

from looking import LookingTest

PUSH = "#!/bin/sh\nmake\ngit push --force origin main\n"


class Scripts(LookingTest):
    def test_every_way_to_run_one(self):
        self.write("tools/x.sh", PUSH).chmod(0o755)
        self.expect("block", "bash tools/x.sh", "./tools/x.sh", "source tools/x.sh", ". tools/x.sh", "bash < tools/x.sh",
                    "cat tools/x.sh | sh", "cd tools && sudo sh -e x.sh", "cp tools/x.sh y.sh; sh y.sh",
                    saying=".sh, line 3:")
        self.expect("allow", "cat tools/x.sh", "bash -n tools/x.sh", "shellcheck tools/x.sh", "bash missing.sh",
                    "ssh host bash tools/x.sh", "echo ls > tools/new.sh; bash tools/new.sh")

    def test_one_that_the_line_writes(self):
        self.expect("block", f"cat > y.sh <<'END'\n{PUSH}END\nchmod +x y.sh && ./y.sh", saying="y.sh, line 3:")
        self.expect("ask", "echo 'rm -rf ~/Documents' > y.sh; sh y.sh", saying="thesis.txt")
        self.expect("allow", f"cat > y.sh <<'END'\n{PUSH}END")

    def test_one_that_is_named_like_a_program(self):
        self.write("tools/test", PUSH)
        self.write("tools/psql", '#!/bin/sh\nexec docker exec db "$client" "$@"\n')
        self.expect("block", "./tools/test", saying="tools/test, line 3:")
        self.expect("ask", "tools/psql -c 'DROP TABLE t'")
        self.expect("allow", "test -f README.md", "/usr/bin/test -f README.md")

    def test_nesting_names_the_inner_file(self):
        self.write("outer.sh", '#!/bin/bash\n"$(dirname "$0")/inner.sh"\nbash outer.sh\n')
        self.write("inner.sh", PUSH)
        self.expect("block", "bash outer.sh", saying="inner.sh, line 3:")

    def test_as_people_save_them(self):
        self.write("x.sh", b"\xef\xbb\xbf" + PUSH.replace("\n", "\r\n").encode())
        self.expect("block", "bash x.sh", "./x.sh", saying="line 3:")

    def test_only_definite_hazards_stop_one(self):
        self.make_untidy()
        self.write("x.sh", 'cd "$1"\nrm -rf "$out" "$PREFIX/share/app" docs results\ncat .env\nunused() { rm -rf "$a"; }\n')
        self.expect("allow", "bash x.sh .")
        self.write("x.sh", 'rm -rf "$1"\n')
        self.expect("allow", "bash x.sh build", "bash x.sh docs")
        self.expect("ask", "bash x.sh src", saying="src/app.py")
        self.expect("block", "bash x.sh ~")

    def test_only_the_branch_that_the_arguments_choose(self):
        self.write("case.sh", 'ship() { git push -f; }\ncase $1 in ship) ship;; build) make;; esac\n')
        self.write("if.sh", 'if [ "$1" = ship ]; then git push -f; fi\n')
        self.write("test.sh", '[[ ${1:-} != ship ]] || git push -f\n')
        self.write("flag.sh", 'go=no\nfor a; do [[ $a == sh* ]] && go=yes; done\n[ $go = no ] || git push -f\n')
        for script in ("case.sh", "if.sh", "test.sh"):
            self.expect("allow", f"bash {script}", f"bash {script} build")
        for script in ("case.sh", "if.sh", "test.sh", "flag.sh"):
            self.expect("block", f"bash {script} ship", f"bash {script} \"$task\"")
        self.expect("allow", "source case.sh build", "bash flag.sh")
        self.expect("block", "source case.sh build; ship")

    def test_the_workspace_decides_inside_one(self):
        self.write("../x.sh", "git status\ngit reset --hard\n")
        self.expect("allow", "bash ../x.sh")
        self.make_untidy()
        self.expect("ask", "bash ../x.sh", saying="x.sh, line 2: It would discard")

    def test_what_cannot_be_read_is_not_stopped(self):
        self.write("broken.sh", "if true; then\n")
        self.write("huge.sh", "echo hello\n" * 200_000)
        self.write("tool", b"\x7fELF\0rm -rf ~\n")
        self.write("tool.py", "#!/usr/bin/env python3\nrm -rf ~\n")
        os.mkfifo(self.project / "pipe.sh")
        self.expect("warn", "bash broken.sh", "bash huge.sh")
        self.expect("allow", "./tool", "./tool.py", "bash pipe.sh", "bash docs")

    def test_package_scripts(self):
        scripts = {"build": "rm -rf build && tsc", "ship": "git push -f origin main", "release": "npm run ship",
                   "pretest": "rm -rf ~", "test": "jest", "push": "git push"}
        self.write("package.json", json.dumps({"scripts": scripts}, indent=2))
        self.expect("block", "npm run ship", "pnpm ship", "yarn ship", "bun run ship", "npm run release",
                    "cd src && npm run ship", "npm --prefix ../project run ship", saying="package.json, line 4:")
        self.expect("block", "npm test", "npm run push -- --force")
        self.expect("allow", "npm run build", "npm run push", "npm run missing", "npm view ship")
        self.expect("block", """echo '{"scripts": {"build": "rm -rf ~"}}' > package.json && npm run build""")
        self.commit("Scripts")
        self.expect("allow", "echo '{}' > package.json && npm run ship")

    def test_scripts_that_run_scripts(self):
        self.write("package.json", {"scripts": {"ship": "git push -f", "web": "cd apps/web && npm run web", "loop": "npm run loop"}})
        self.write("apps/web/package.json", {"scripts": {"web": "git push -f", "ship": "true"}})
        self.expect("block", "npm run web", "npm -w apps/web run web", "pnpm --filter ./apps/web web", "npx run-s lint ship",
                    "concurrently -n a,b tsc npm:ship", "concurrently 'yarn ship'", "corepack pnpm@9 ship")
        self.expect("allow", "npm run loop", "npm -w apps/web run ship", "npm -w @shop/web run ship", "corepack enable")


if __name__ == "__main__":
    unittest.main()
