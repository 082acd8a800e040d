"""The commands behind a task runner are read from its files and judged."""
import textwrap
import unittest

from looking import LookingTest

PUSH = "git push -f origin main"


class TaskTest(LookingTest):
    def put(self, path, text):
        """In a Makefile, `> ` at the start of a line stands for a tab."""
        self.write(path, textwrap.dedent(text).lstrip("\n").replace("\n> ", "\n\t").replace("PUSH", PUSH))


class Make(TaskTest):
    def test_goals_and_prerequisites(self):
        self.put("Makefile", """
            test:
            > pytest
            ship: test
            > @echo shipping
            > -@PUSH
            all: ship
            loop: loop again
            again: ; $(MAKE) again
            ship-%:
            > git push -f origin $*
            README.md:
            > PUSH
            """)
        self.expect("block", "make ship", "make -j 4 all", "make -j all", "make -skj4 test ship", "gmake ship",
                    "cd src && make -C .. ship", saying="Makefile, line 5:")
        self.expect("block", "make ship-main", "make -B README.md")
        self.expect("allow", "make", "make -j 4", "make test", "make loop", "make -n ship", "make -q ship", "make missing",
                    "make README.md", "make -C src ship", "ssh host make ship", 'make "$goal"', "make --help ship")

    def test_a_recipe_may_remove_what_its_makefile_builds(self):
        self.make_untidy()
        self.put("Makefile", """
            PAGES = manual
            .PHONY: database
            $(PAGES): README.md
            > render -o $@
            dumps: database
            > dump -o $@
            clean:
            > rm -rf ./$(PAGES)
            drop-%:
            > rm -rf $*
            """)
        for name in "manual/index.html", "dumps/monday.sql":
            self.write(name, "never committed")
        self.expect("allow", "make clean")
        self.expect("ask", "make drop-dumps", "make drop-notes", "rm -rf manual")

    def test_variables(self):
        self.make_untidy()
        self.put("Makefile", """
            OUT ?= build
            FIXED = build
            override KEPT = build
            LATE = $(NAME)
            NAME = notes
            clean:
            > $(RM) -r $(OUT) ${FIXED} $(KEPT)
            late: ; rm -r $(LATE)
            own: OUT = notes
            own: clean
            function:
            > rm -rf $(shell echo notes) $(wildcard notes) $(UNSET)/x
            > $(foreach a,b,for x in y; do) true; done
            export WHERE = notes
            exported: ; rm -r "$$WHERE"
            apart:
            > cd build
            > rm -r notes
            together: ; cd build && rm -r notes
            """)
        self.expect("allow", "make clean", "FIXED=notes make clean", "make clean KEPT=notes", "OUT=notes; make clean",
                    "make function", "make together")
        self.expect("ask", "make clean OUT=notes", "OUT=notes make clean", "export OUT=notes; make clean", "make own",
                    "FIXED=notes make -e clean", "make late", "make exported", "make apart", saying="notes/")

    def test_conditionals(self):
        self.put("Makefile", """
            sync:
            ifeq ($(FORCE),1)
            > PUSH
            else
            > git push
            endif
            """)
        self.expect("allow", "make", "make FORCE=0")
        self.expect("block", "make FORCE=1", 'make FORCE="$maybe"', saying="line 3:")

    def test_other_files(self):
        self.put("Makefile", "include mk/ship.mk\n-include missing.mk\ninner:\n> $(MAKE) -C app ship\n")
        self.put("mk/ship.mk", "define ship\n@true\nPUSH\nendef\nship:\n> $(ship)\n")
        self.put("app/Makefile", "ship:\n> true && \\\n> PUSH\n")
        self.expect("block", "make ship", "make -f mk/ship.mk", saying="In mk/ship.mk, line 6:")
        self.expect("block", "make inner", "make -C src -C ../app", saying="In app/Makefile, line 3:")
        self.expect("allow", "make -n inner")
        self.expect("block", f"printf 'new:\\n\\t{PUSH}\\n' >> Makefile && make new")

    def test_each_line_has_its_finding(self):
        self.put("Makefile", "ship:\n> PUSH\n> PUSH # again\n")
        self.assertEqual([each["script"]["line"] for each in self.check("make")["findings"]], [2, 3])

    def test_as_people_save_them(self):
        self.write("Makefile", f"\ufeffship:\r\n\ttrue \\\r\n\t && {PUSH}\r\n")
        self.expect("block", "make ship", saying="line 3:")

    def test_past_a_limit_it_warns(self):
        self.write("Makefile", "A0 = xx\n" + "".join(f"A{n + 1} = $(A{n})$(A{n})\n" for n in range(60)) + "a: ; $(A60)\n")
        self.expect("warn", "make")


class OtherRunners(TaskTest):
    def test_just(self):
        self.make_untidy()
        self.put("justfile", """
            out := "build"
            import "more.just"
            mod db
            alias s := ship

            test:
                pytest
            clean dir=out:
                @rm -rf {{ dir }}
            ship: test
                PUSH
            after: test && (clean "notes")
            python:
                #!/usr/bin/env python3
                PUSH
            """)
        self.put("more.just", "script:\n  #!/bin/sh\n  b=main\n  git push -f origin $b\n")
        self.put("db/mod.just", "drop:\n  PUSH\n")
        self.expect("block", "just ship", "just s", "just test ship", "cd src && just ship", saying="justfile, line 11:")
        self.expect("block", "just script", "just -f more.just", saying="more.just, line 4:")
        self.expect("block", "just db drop", "just db::drop")
        self.expect("ask", "just clean notes", "just out=notes clean", "just --set out notes clean", "just after")
        self.expect("allow", "just", "just clean", "just clean ship", "just -n ship", "just --show ship", "just python",
                    "just --no-deps after")

    def test_task(self):
        self.make_untidy()
        self.put("Taskfile.yml", """
            version: '3'
            vars: {OUT: build}
            includes:
              db: ./db
            tasks:
              default: pytest
              clean: rm -rf {{.OUT}} {{.CLI_ARGS}}
              ship:
                aliases: [s]
                cmds:
                  - |
                    echo shipping
                    PUSH
              all: {deps: [ship]}
              wipe:
                cmds: [{task: clean, vars: {OUT: notes}}]
              inside: {dir: build, cmd: rm -rf notes}
            """)
        self.put("db/Taskfile.yml", "tasks:\n  drop: PUSH\n")
        self.expect("block", "task ship", "task s", "task all", "cd src && task ship", saying="Taskfile.yml, line 13:")
        self.expect("block", "task db:drop", "task -d db drop", "task -t db/Taskfile.yml drop", saying="db/Taskfile.yml")
        self.expect("ask", "task clean OUT=notes", "task wipe", "task clean -- notes")
        self.expect("allow", "task", "task clean", "task inside", "task --dry ship", "task --summary ship")

    def test_mise(self):
        self.put("mise.toml", """
            [tasks]
            push = "git push"
            install = "PUSH"
            [tasks.ship]
            run = '''
            echo shipping
            PUSH
            '''
            [tasks.all]
            depends = ["sh*"]
            """)
        self.put("mise-tasks/db/drop", "#!/bin/sh\nPUSH\n")
        self.expect("block", "mise run ship", "mise r all", "mise ship", "mise tasks run ship", "mise run push ::: ship",
                    saying="mise.toml, line 7:")
        self.expect("block", "mise run db:drop", "mise run push --force", "mise run install")
        self.expect("allow", "mise run push", "mise install", "mise run -n ship", "mise tasks info ship")

    def test_workspaces(self):
        self.write("package.json", {"name": "root", "workspaces": ["packages/*"], "scripts": {"top": PUSH}})
        self.write("packages/db/package.json", {"name": "@shop/db", "scripts": {"reset": PUSH, "db:wipe": PUSH}})
        self.write("packages/web/package.json",
                   {"name": "web", "dependencies": {"@shop/db": "*"}, "scripts": {"reset": "rm -rf dist", "dev": "vite"}})
        self.write("turbo.json", {"tasks": {"reset": {}, "dev": {"dependsOn": ["^reset"]}}})
        self.expect("block", "pnpm --filter @shop/db reset", "pnpm -F db run reset", "pnpm -r reset", "pnpm run -r reset",
                    "pnpm --filter web... reset", "pnpm --filter './packages/*' reset", "npm run reset -w @shop/db",
                    "npm run reset --workspaces", "npm run reset -ws", "yarn workspace @shop/db reset",
                    "yarn workspace @shop/db run reset", "yarn workspaces foreach -A run reset", "yarn workspaces run reset",
                    "bun --filter '*' reset", "turbo run reset", "npx turbo reset", "pnpm turbo dev -F web", "lerna run reset",
                    "cd packages/db && run-s 'db:*'", saying="packages/db/package.json, line 1:")
        self.expect("block", "cd packages/web && pnpm -w top")
        self.expect("allow", "pnpm --filter web reset", "pnpm --filter '!@shop/db' reset", "pnpm -r top", "pnpm reset",
                    "npm -w web run reset", "yarn workspace web reset", "turbo run reset --filter=web",
                    "turbo run reset --dry", "turbo run dev --only", "lerna run reset --scope web")


if __name__ == "__main__":
    unittest.main()
