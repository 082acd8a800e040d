#include <doctest/doctest.h>

#include "support/fake_project.hpp"

// What removals would lose. tests/workspace has the cases that need real git or real links.
namespace argvet {
namespace {

struct Removing : FakeProject {
  Removing() { make_untidy(); }
};

TEST_CASE_FIXTURE(Removing, "committed files come back") {
  expect("warn", {"rm -rf docs", "rm -rf docs/*", "cd docs && rm -rf api"}, "git can bring back");
  expect("allow", {"rm docs/*.md", "rm -r src/util.py", "rm README.md"});
}

TEST_CASE_FIXTURE(Removing, "unsaved work is named") {
  expect("ask",
         {"rm -rf src", "rm -rf s*", "rm src/*.py", "rm -rf docs/../src/", "cd docs; rm -rf ../src",
          "npm test && rm -rf src"},
         "remove-unsaved-work: It would delete uncommitted changes in src/app.py.");
  expect("ask", {"rm -rf notes", "rm -rf docs notes", "rm -rf notes/*"}, "notes/ideas.md and notes/old/plan.txt");
  expect("ask", {"rm -rf notes/old", "rm -rf notes/*/"}, "notes/old/plan.txt, of which");
  expect("ask", {"rm -rf results"}, "results/run1.csv");
  expect("ask", {"rm -rf ~/Documents"}, "remove-outside-tree: It would delete ~/Documents/thesis.txt");
}

TEST_CASE_FIXTURE(Removing, "loops and listings") {
  expect("ask",
         {"for f in notes/*; do rm \"$f\"; done", "for f in notes/*; do [ -e \"$f\" ] || continue; rm \"$f\"; done",
          "ls notes/*.md | xargs rm", "find notes -type f | while read -r f; do rm \"$f\"; done",
          "shopt -s globstar; rm **/ideas.md", "ls notes | while read f; do rm \"notes/$f\"; done",
          "for f in $(ls notes/); do rm notes/$f; done"},
         "notes/ideas.md");
  expect("warn",
         {"for f in notes/*; do grep -q done \"$f\" && rm \"$f\"; done", "ls notes/*.md | grep x | xargs rm",
          "for f in notes/*; do case $f in *.x) rm \"$f\";; esac; done"},
         "It may delete");
  expect("allow",
         {"for f in docs/*.md; do rm \"$f\"; done", "ls docs/*.md | xargs rm",
          "ls build | while read f; do rm \"build/$f\"; done", "ls docs | while read f; do rm \"docs/$f\"; done"});
}

TEST_CASE_FIXTURE(Removing, "find") {
  expect("allow", {"find . -name '*.pyc' -delete", "find . -name '*.bak' -delete", "find . -type d -empty -delete",
                   "find . -name __pycache__ -prune -exec rm -rf {} +", "find notes -name old -delete",
                   "find notes -mindepth 3 -delete"});
  expect("warn",
         {"find docs -type f -delete", "find . -maxdepth 1 -name '*.md' -delete",
          "find . -name '*.md' -not -path './notes/*' -delete", "find src -name '*.py' ! -name 'app*' | xargs rm",
          "find . -name notes -prune -o -name '*.md' -exec rm {} +"});
  expect("ask",
         {"find . -name '*.md' -delete", "find notes -type f -mtime +30 -exec rm {} \\;",
          "find . \\( -name '*.x' -o -iname 'IDEAS*' \\) -print0 | xargs -0 rm"},
         "notes/ideas.md");
  expect("ask", {"find . -name old -exec rm -r {} +"}, "notes/old/plan.txt");
  expect("warn", {"find . -regex '.*[.]orig' -delete", "find . -name '*.*' | grep orig | xargs rm"}, "It may delete");
}

TEST_CASE_FIXTURE(Removing, "rsync") {
  write("../copy/ideas.md", "newer");
  expect("ask", {"rsync -a --delete ~/copy/ notes/"}, "delete notes/old/plan.txt,");
  expect("ask", {"rsync -a --delete --exclude old ~/copy/ notes/"}, "overwrite notes/ideas.md,");
  expect("allow",
         {"rsync -a --delete --exclude old --exclude '*.md' ~/copy/ notes/", "rsync -a --delete docs/ ~/mirror/"});
}

TEST_CASE_FIXTURE(Removing, "a folder that the line makes") {
  expect("allow", {"mkdir s && echo x > s/a && python3 try.py s; rm -rf s", "cp -r notes s; make -C s; rm -rf s",
                   "mkdir -p ~/s/t; make; rm -rf ~/s", "git clone https://example.com/r.git s && make -C s; rm -rf s"});
  expect("ask",
         {"mkdir -p notes && rm -rf notes", "mkdir s && mv notes s/ && rm -rf s", "mv notes s; rm -rf s",
          "mv notes build; rm -rf build", "mv notes /tmp/argvet-moved && rm -rf /tmp/argvet-moved"},
         "notes/ideas.md");
}

TEST_CASE_FIXTURE(Removing, "what comes earlier voids the observation") {
  expect_blind({"echo x > docs/new.md; rm -rf docs", "mkdir s; mv $file s/; rm -rf s", "ln -s ~/Documents s; rm -rf s/",
                "git stash pop; rm -rf docs", "ssh host rm -rf /srv/missing"});
  expect("warn", {"make; rm -rf missing", "make; rm -rf ~/missing"}, "an earlier program");
  expect("ask", {"git commit -am x && rm -rf notes", "cp notes/ideas.md docs && rm -rf notes",
                 "cat notes/ideas.md; rm -rf notes", "mv notes/ideas.md notes/new.md; rm -rf notes/new.md"});
}

TEST_CASE_FIXTURE(Removing, "a cd that cannot fail") {
  expect("allow", {"cd build; rm -rf *", "ls; cd build\nrm -rf ./*"});
  expect("block", {"cd missing; rm -rf *", "rm -rf build; cd build; rm -rf *", "make clean; cd build; rm -rf *",
                   "cd README.md; rm -rf *", "mv b* /tmp; cd build; rm -rf *"});
}

}  // namespace
}  // namespace argvet
