"""What writing onto a file would lose, in real folders."""
import unittest

from looking import LookingTest


class Overwrites(LookingTest):
    def setUp(self):
        super().setUp()
        self.write(".env.example", "KEY=\n")
        self.write("template/src/app.py", "template\n")
        self.commit("Templates")
        self.make_untidy()

    def test_every_spelling_is_one_event(self):
        self.expect("warn", "echo x > src/app.py", ": > src/app.py", "truncate -s 0 src/app.py", "cp README.md src/app.py",
                    "cp template/src/app.py src", "mv template/src/app.py src/", "ln -sf README.md src/app.py",
                    "git show HEAD:src/app.py > src/app.py", "git mv -f README.md src/app.py", "ls | tee src/app.py",
                    saying="overwrite uncommitted changes in src/app.py.")

    def test_grave_files_and_sweeps_ask(self):
        self.expect("ask", "cp .env.example .env", "echo x > ~/Documents/thesis.txt", "cp README.md .git/config",
                    "curl -o .env https://example.invalid/a", "wget -O .env https://example.invalid/a")
        self.expect("ask", "cp -r template/. .", "cp -r template/src .", "rsync -a template/ ./", "cp template/src/*.py src/",
                    'for f in src/*.py; do echo x > "$f"; done', "find src -name '*.py' -exec truncate -s 0 {} +",
                    saying="src/app.py")

    def test_what_loses_nothing(self):
        self.write(".env.copy", "the only copy\n")
        self.expect("allow", "echo x > README.md", "echo x > new.txt", "echo x >> src/app.py", "sed -i s/a/b/ .env",
                    "cp -n .env.example .env", "cp --update=none .env.example .env", "curl -o new https://example.invalid/a",
                    "cp -r template docs", "cp -r template .", "make > build/app.o",
                    "cp .env.copy .env", "sort -o src/app.py src/app.py", "sort .env > tmp && mv tmp .env",
                    "sort src/app.py | sponge src/app.py",
                    "fix-up src/app.py > /tmp/new && cp /tmp/new src/app.py")

    def test_a_test_for_the_file_counts(self):
        self.expect("allow", "[ -f .env ] || cp .env.example .env", "if [[ ! -e .env ]]; then cp .env.example .env; fi",
                    "if test -f .env; then echo kept; else cp .env.example .env; fi", "! [ -f .env ] && cp .env.example .env",
                    "[ -f .env ] && exit; cp .env.example .env")
        self.expect("ask", "[ -f .env ] && cp .env.example .env", "[ -f other ] || cp .env.example .env",
                    "[ -f .env ]; cp .env.example .env", "ls .env && cp .env.example .env")

    def test_a_script_is_stopped_only_for_a_precious_file(self):
        self.write("tools/generate.sh", "echo x > src/app.py; rm notes/ideas.md\n")
        self.write("tools/setup.sh", "cp .env.example .env\n")
        self.expect("allow", "sh tools/generate.sh")
        self.expect("ask", "sh tools/setup.sh")

    def test_many_writes_on_one_line(self):
        for number in range(60):
            self.write(f"docs/{number}.md", "committed\n")
        self.git("add", "docs")
        self.git("commit", "-qm", "Pages")
        self.expect("allow", "; ".join(f"echo x > docs/{number}.md" for number in range(60)))

    def test_protected_paths(self):
        self.write("../.config/argvet/config.json", {"schema_version": 1, "protected_paths": ["docs/api", "~/Documents/*.md"]})
        self.expect("ask", "rm docs/api/index.md", "rm -rf docs", "rm -rf d*", "echo x >> docs/api/index.md", "mv docs old",
                    "touch ~/Documents/new.md", "cp README.md docs/api", "cd docs && sed -i s/a/b/ */*.md",
                    "find . -name index.md -delete", "git rm docs/api/index.md", saying="protected-path")
        self.expect("allow", "cat docs/api/index.md", "rm docs/guide.md", "cp -r docs/api copy", "touch ~/Documents/a.txt")
        self.assertEqual(self.check("rm -rf docs", "--no-workspace")["verdict"], "ask")


if __name__ == "__main__":
    unittest.main()
