#include <doctest/doctest.h>

#include "support/fake_project.hpp"

// What git commands would lose, as far as that follows from the line.
namespace argvet {
namespace {

TEST_CASE_FIXTURE(FakeProject, "harmless commands before it") {
  expect("allow", {"git status; ls; git reset --hard", "git log --oneline | head -3 && git reset --hard",
                   "git diff > /tmp/saved.patch; git reset --hard", "echo x > new.txt; git reset --hard",
                   "rm -f README.md; git reset --hard", "git fetch && git reset --hard",
                   "git checkout main && git pull && git reset --hard", "cp README.md docs; git reset --hard",
                   "f() { ls; }; f; git reset --hard", "bash -c 'git status'; git reset --hard",
                   "mkdir -p out; touch out/a; git reset --hard"});
  expect("allow", {"git reset --hard; npm test", "echo x >> README.md; git checkout docs/guide.md",
                   "git reset --hard && git clean -fd"});
}

TEST_CASE_FIXTURE(FakeProject, "commands before it that leave work") {
  expect_blind({"git stash pop; git reset --hard", "echo x >> README.md && git reset --hard",
                "sed -i s/a/b/ src/*.py; git reset --hard", "cp ~/guide.md docs; git reset --hard",
                "mv ~/README.md .; git reset --hard", "echo x > \"$file\"; git reset --hard",
                "tar xf a.tar; git reset --hard", "export GIT_DIR=/srv/other; git reset --hard",
                "git reset --soft HEAD~1; git reset --hard", "echo x > new.txt; git add -A; git reset --hard",
                "git add \"$file\"; git reset --hard"});
  expect_blind({"git reset --hard & echo x > README.md"});
}

TEST_CASE_FIXTURE(FakeProject, "an unknown program before it is no reason to ask") {
  expect("warn",
         {"npm test; git reset --hard", "./unknown; git checkout .", "make; git clean -fd",
          "for i in 1 2; do git reset --hard; make; done"},
         "an earlier program");
  expect("allow", {"pnpm lint && git checkout -- README.md"});
}

TEST_CASE_FIXTURE(FakeProject, "a forced rm") {
  make_untidy();
  expect("ask", {"git rm -rf src", "git -C src rm --force app.py"}, "src/app.py");
  expect("allow", {"git rm -rf docs", "git rm -r src", "git rm -rf --cached src"});
  expect("warn", {"git rm -f \"$file\""}, "It may discard");
}

TEST_CASE_FIXTURE(FakeProject, "elsewhere") {
  expect_blind({"ssh host git reset --hard", "docker exec app git reset --hard", "git -C \"$repo\" reset --hard",
                "GIT_WORK_TREE=/srv git reset --hard", "git --git-dir=../x reset --hard",
                "cd ~/Documents && git reset --hard"});
}

}  // namespace
}  // namespace argvet
