#include <doctest/doctest.h>

#include "support/fake_project.hpp"

// What writing onto a file would lose.
namespace argvet {
namespace {

struct Overwriting : FakeProject {
  Overwriting() {
    commit(".env.example", "KEY=\n");
    commit("template/src/app.py", "template\n");
    make_untidy();
  }
};

TEST_CASE_FIXTURE(Overwriting, "every spelling is one event") {
  expect("warn",
         {"echo x > src/app.py", ": > src/app.py", "truncate -s 0 src/app.py", "cp README.md src/app.py",
          "cp template/src/app.py src", "mv template/src/app.py src/", "ln -sf README.md src/app.py",
          "git show HEAD:src/app.py > src/app.py", "git mv -f README.md src/app.py", "ls | tee src/app.py"},
         "overwrite uncommitted changes in src/app.py.");
}

TEST_CASE_FIXTURE(Overwriting, "grave files and sweeps ask") {
  expect("ask", {"cp .env.example .env", "echo x > ~/Documents/thesis.txt", "cp README.md .git/config",
                 "curl -o .env https://example.invalid/a", "wget -O .env https://example.invalid/a"});
  expect("ask",
         {"cp -r template/. .", "cp -r template/src .", "rsync -a template/ ./", "cp template/src/*.py src/",
          "for f in src/*.py; do echo x > \"$f\"; done", "find src -name '*.py' -exec truncate -s 0 {} +"},
         "src/app.py");
}

TEST_CASE_FIXTURE(Overwriting, "what loses nothing") {
  change(".env.copy", '?');
  expect("allow",
         {"echo x > README.md", "echo x > new.txt", "echo x >> src/app.py", "sed -i s/a/b/ .env",
          "cp -n .env.example .env", "cp --update=none .env.example .env", "curl -o new https://example.invalid/a",
          "cp -r template docs", "cp -r template .", "make > build/app.o", "cp .env.copy .env",
          "sort -o src/app.py src/app.py", "sort .env > tmp && mv tmp .env", "sort src/app.py | sponge src/app.py",
          "fix-up src/app.py > /tmp/new && cp /tmp/new src/app.py"});
}

TEST_CASE_FIXTURE(Overwriting, "a test for the file counts") {
  expect("allow", {"[ -f .env ] || cp .env.example .env", "if [[ ! -e .env ]]; then cp .env.example .env; fi",
                   "if test -f .env; then echo kept; else cp .env.example .env; fi",
                   "! [ -f .env ] && cp .env.example .env", "[ -f .env ] && exit; cp .env.example .env"});
  expect("ask", {"[ -f .env ] && cp .env.example .env", "[ -f other ] || cp .env.example .env",
                 "[ -f .env ]; cp .env.example .env", "ls .env && cp .env.example .env"});
}

TEST_CASE_FIXTURE(Overwriting, "a script is stopped only for a precious file") {
  write("tools/generate.sh", "echo x > src/app.py; rm notes/ideas.md\n");
  write("tools/setup.sh", "cp .env.example .env\n");
  expect("allow", {"sh tools/generate.sh"});
  expect("ask", {"sh tools/setup.sh"});
}

}  // namespace
}  // namespace argvet
