"""scan: task files, workflows and Dockerfiles; and what .gitignore, --exclude and a baseline leave out."""
import json
import random
import textwrap
import unittest

from harness import ProgramTest

PUSH = "git push --force origin topic"
RULE = "git-push-force"

# Each `PUSH` is to be found, and no `push -f`.
FILES = {
    "Makefile": """
        # git push -f
        TEXT = git push -f
        a: b ; PUSH
        b:
        \t@echo é && \\
        \t  PUSH
        ifdef X
        \t-PUSH
        endif
        \trm -rf $(OUT) $(shell git rev-parse x)/*
        """,
    "justfile": """
        a x:
            @rm -rf {{x}}/*; PUSH
        b:
            #!/usr/bin/env node
            git push -f
        """,
    "Taskfile.yml": """
        tasks:
          a:
            desc: git push -f
            cmds: ["echo \\"{{.A}}\\"; PUSH"]
        """,
    "mise.toml": """
        [tasks]
        a = "echo é; PUSH"
        [tasks.b]
        description = "git push -f"
        depends = ["a"]
        run = ['PUSH', {task = "a"}]
        """,
    "package.json": r"""
        {"description": "git push -f", "scripts": {
          "a": "echo \"\u00e9\" && PUSH", "b": "PUSH"}}
        """,
    ".github/workflows/ci.yml": """
        jobs:
          a:
            steps:
              - name: git push -f
                run: PUSH
              - run: |
                  rm -rf ${{ inputs.folder }}/*
                  echo "${{ format('{0}', 'a') }}" && PUSH
              - run: >
                  true &&
                  PUSH
              - {run: 'echo ''a''; PUSH'}
              - {run: git push -f, shell: python}
              - {run: rm -rf ./*, working-directory: build}
          b: {runs-on: windows-latest, steps: [{run: git push -f}]}
        """,
    "action.yml": "runs: {using: composite, steps: [{shell: bash, run: PUSH}]}",
    ".gitlab-ci.yml": ".a: &a\n  - PUSH\nb:\n  script: [*a, ls]\n",
    "Dockerfile": """
        FROM debian
        # RUN git push -f
        RUN --mount=type=cache,target=/a apt-get update \\
            # a comment
            && rm -rf /var/lib/apt/lists/* ./* && PUSH
        COPY <<END /a
        RUN git push -f
        END
        run <<END
        PUSH
        END
        RUN cat <<END && PUSH
        git push -f
        END
        SHELL ["pwsh", "-c"]
        RUN git push -f
        FROM debian
        ONBUILD RUN PUSH
        """,
}


class ScanningTest(ProgramTest):
    def findings(self, *args, **options):
        return json.loads(self.argvet("scan", "--format", "json", *args, **options).stdout)["findings"]

    def files(self, *args, **options):
        return [each["file"] for each in self.findings(*args, **options)]


class TaskFiles(ScanningTest):
    def test_positions_are_exact_however_the_file_is_saved(self):
        for name, source in FILES.items():
            clean = textwrap.dedent(source).lstrip("\n").replace("PUSH", PUSH)
            places = [(number, at + 1) for number, line in enumerate(clean.encode().split(b"\n"), 1)
                      for at in range(len(line)) if line.startswith(PUSH.encode(), at)]
            for text in (clean, "\ufeff" + clean.replace("\n", "\r\n")):
                with self.subTest(name):
                    data = self.write(name, text).read_bytes()
                    spans = [each["span"] for each in self.findings(name)]
                    self.assertEqual([(span["line"], span["column"]) for span in spans], places)
                    self.assertEqual({data[span["start"]:span["end"]].decode() for span in spans}, {PUSH})
        self.assertEqual(set(self.files(".")), set(FILES))

    def test_a_command_in_a_variable_or_a_list_is_found_where_it_is_used(self):
        for name, text, shown in [("a.mk", f"SHIP = {PUSH}\na:\n\t$(SHIP)\n", "$(SHIP)"),
                                  ("Dockerfile.dev", 'RUN ["git", "push", "-f"]', '"git", "push", "-f"')]:
            [finding] = self.findings(self.write(name, text))
            self.assertEqual(text[finding["span"]["start"]:finding["span"]["end"]], shown)
            self.assertNotIn("fix", finding)

    def test_a_fix_edits_the_file(self):
        text = f'{{"scripts": {{"a": "echo \\"a\\"; {PUSH}"}}}}'
        [finding] = self.findings(self.write("package.json", text))
        [edit] = finding["fix"]["edits"]
        self.assertEqual(text[edit["span"]["start"]:edit["span"]["end"]], "--force")

    def test_an_image_may_tidy_itself(self):
        self.write("Dockerfile", "RUN rm -rf /src ~/.npm; rm -rf /var/log/* && chown -R a /usr/local\nRUN rm -rf /usr\nRUN rm -rf $APP/*\n")
        self.assertEqual([each["span"]["line"] for each in self.findings(".")], [2, 3])

    def test_two_unknown_parts_are_not_the_same_file(self):
        self.write("Makefile", "%.gz: %\n\tgzip -c $< >$@\ntidy:\n\tsort list >list\n")
        self.assertEqual([each["span"]["line"] for each in self.findings(".")], [4])

    def test_tasks_start_in_their_own_folder(self):
        for name in ("Makefile", "out/Makefile"):
            self.write(name, "clean:\n\trm -rf *\n")
        self.write("Makefile.gz", b"\x1f\x8b\0")
        self.assertEqual(self.files("."), ["Makefile"])

    def test_ignore_comments(self):
        ignore = f"# argvet: ignore {RULE}"
        for name, text in [("Makefile", f"a:\n\t{ignore}\n\t{PUSH}\n\t{PUSH} # kept\n"),
                           ("Dockerfile", f"\ufeff{ignore}\r\nRUN true \\\r\n && {PUSH}\r\nRUN {PUSH}\r\n"),
                           ("action.yml", f"runs:\n  steps:\n  - run: {PUSH} {ignore}\n  - run: {PUSH}\n")]:
            self.assertEqual([each["span"]["line"] for each in self.findings(self.write(name, text))], [4], name)

    def test_a_file_that_cannot_be_read_says_so(self):
        for name, text, cause in [("package.json", '{"scripts":\n {,}}', "not valid JSON"),
                                  ("action.yml", "a: [\n}", "not valid YAML"), ("Makefile", "a:\n\0", "NUL")]:
            [finding] = self.findings(self.write(name, text))
            self.assertIn(cause, finding["why"])
            self.assertEqual(finding["span"]["line"], 2)


class LeftOut(ScanningTest):
    def test_gitignore_is_read_as_git_reads_it(self):
        self.git("init")
        for folder in ("", "a/", "b/", "a/a/", "a/b/", "a/b/a/", "b/a/b/"):
            for name in ("a.sh", "b.sh"):
                self.write(folder + name, PUSH)
        generator = random.Random(1)

        def pattern():
            parts = generator.choices(["a", "b", "*", "**", "a.sh", "*.sh", "[!a]*", "?"], k=generator.randint(1, 3))
            return generator.choice(["", "", "/", "!", "#"]) + "/".join(parts) + generator.choice(["", "", "/", " "])

        for _ in range(40):
            texts = {name: "\r\n".join(pattern() for _ in range(2)) for name in (".gitignore", "a/.gitignore", ".git/info/exclude")}
            for name, text in texts.items():
                self.write(name, text)
            listed = self.git("ls-files", "--others", "--exclude-standard", "*.sh").split()
            self.assertEqual(sorted(self.files(".")), sorted(listed), texts)

    def test_gitignore_above_the_folder_counts_but_not_for_a_named_file(self):
        self.write(".gitignore", "made.sh\n")
        self.write("src/made.sh", PUSH)
        self.assertEqual((self.files("."), self.files("src")), ([], ["src/made.sh"]))
        self.git("init")
        self.assertEqual((self.files("src"), self.files("src/made.sh")), ([], ["src/made.sh"]))

    def test_exclude(self):
        for name in ("a.sh", "src/vendor/b.sh", "vendor/c.md"):
            self.write(name, f"```sh\n{PUSH}\n```" if name.endswith(".md") else PUSH)
        self.assertEqual(self.files("--exclude", "vendor", ".", "vendor/c.md"), ["a.sh"])
        self.assertEqual(self.files("--exclude", "./vendor/", "--exclude", "a.*", "."), ["src/vendor/b.sh"])
        self.assertEqual(self.files("--exclude", "src/**", "--exclude=*.md", "."), ["a.sh"])

    def test_a_baseline_knows_a_line_wherever_it_moves(self):
        self.write("a.sh", f"{PUSH}\n")
        self.write("known.json", "\ufeff" + self.argvet("scan", "--format", "json", ".").stdout)
        self.write("a.sh", f"ls\r\n  {PUSH}\r\n")
        done = self.argvet("scan", "--baseline", "known.json", self.project)
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.write("a.sh", f"{PUSH}-two\n{PUSH}\n{PUSH}\n")
        self.write("b.sh", f"{PUSH}\n")
        self.assertEqual([(each["file"], each["span"]["line"]) for each in self.findings("--baseline", "known.json", ".")],
                         [("a.sh", 1), ("a.sh", 3), ("b.sh", 1)])

    def test_a_bad_baseline_is_an_error(self):
        for text, cause in [("", "empty"), ("[]", "no JSON report"), ('{"findings": [{}]}', "no fingerprint")]:
            done = self.argvet("scan", "--baseline", self.write("known.json", text), ".")
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
