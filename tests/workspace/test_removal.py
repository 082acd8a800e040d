"""What removals would lose, in real folders."""
import shutil
import tempfile
import unittest
from pathlib import Path

from looking import LookingTest


class Removal(LookingTest):
    def setUp(self):
        super().setUp()
        self.make_untidy()

    def test_nothing_to_lose(self):
        (self.project / "empty/inner").mkdir(parents=True)
        self.write("tools/__pycache__/a.txt", "not ignored, but litter")
        self.expect("allow", "rm -rf missing", "rm -rf ~/missing", "rm -rf build node_modules", "rm -rf src/generated",
                    "rm -rf src/generated/api.py", "rm -rf missing*", "rm -rf empty tools", "rm -f src/*.pyc")

    def test_committed_files_come_back(self):
        self.expect("warn", "rm -rf docs", "rm -rf docs/*", "cd docs && rm -rf api",
                    saying="git can bring back")
        self.expect("allow", "rm docs/*.md", "rm -r src/util.py", "rm README.md")

    def test_unsaved_work_is_named(self):
        self.expect("ask", "rm -rf src", "rm -rf s*", "rm src/*.py", "rm -rf docs/../src/", "cd docs; rm -rf ../src",
                    "npm test && rm -rf src", saying="remove-unsaved-work: It would delete uncommitted changes in src/app.py.")
        self.expect("ask", "rm -rf notes", "rm -rf docs notes", "rm -rf notes/*", saying="notes/ideas.md and notes/old/plan.txt")
        self.expect("ask", "rm -rf notes/old", "rm -rf notes/*/", saying="notes/old/plan.txt, of which")
        self.expect("ask", "rm -rf results", saying="results/run1.csv")
        self.expect("ask", "rm -rf ~/Documents", saying="remove-outside-tree: It would delete ~/Documents/thesis.txt")

    def test_named_files(self):
        self.write("data/app.db", "rows")
        self.write("empty.txt", "")
        self.expect("warn", "rm notes/ideas.md", "rm -rf notes/ideas.md", "unlink notes/ideas.md",
                    "for f in README.md notes/ideas.md; do rm $f; done", "echo notes/ideas.md | xargs rm",
                    saying="delete notes/ideas.md,")
        self.expect("ask", "rm .env", "rm -f data/app.db", "rm ~/Documents/thesis.txt", "rm .git/HEAD")
        self.write(".git/index.lock", "left over")
        self.expect("allow", "rm empty.txt", "rm -f .git/index.lock", "rm build/app.o", "rm notes", 'rm -f "$file"')

    def test_loops_and_listings(self):
        self.expect("ask", 'for f in notes/*; do rm "$f"; done', 'for f in notes/*; do [ -e "$f" ] || continue; rm "$f"; done',
                    "ls notes/*.md | xargs rm", 'find notes -type f | while read -r f; do rm "$f"; done',
                    "shopt -s globstar; rm **/ideas.md", 'ls notes | while read f; do rm "notes/$f"; done',
                    "for f in $(ls notes/); do rm notes/$f; done", saying="notes/ideas.md")
        self.expect("warn", 'for f in notes/*; do grep -q done "$f" && rm "$f"; done', "ls notes/*.md | grep x | xargs rm",
                    'for f in notes/*; do case $f in *.x) rm "$f";; esac; done', saying="It may delete")
        self.expect("allow", 'for f in docs/*.md; do rm "$f"; done', "ls docs/*.md | xargs rm",
                    'ls build | while read f; do rm "build/$f"; done', 'ls docs | while read f; do rm "docs/$f"; done')

    def test_caches_of_package_managers(self):
        for folder in ("Library/Caches/pip", ".gradle/caches", ".m2/repository"):
            self.write(f"../{folder}/f", "downloaded")
            self.expect("allow", f"rm -rf ~/{folder}")
        self.write("../.gradle/gradle.properties", "settings")
        self.expect("ask", "rm -rf ~/.gradle")

    def test_odd_names(self):
        for name in ("a b", "[ab]", ":(top)", "-x", "ü\n"):
            self.write(f"{name}/file", "committed")
        self.commit("Odd names")
        for name in ("a b", "[ab]", ":(top)", "-x", "ü\n"):
            self.expect("warn", f"rm -rf -- '{name}'")
            self.write(f"{name}/file", "edited")
            self.expect("ask", f"rm -rf -- '{name}'", f"rm -rf -- '{name}'/*")

    def test_many_targets(self):
        for number in range(40):
            self.write(f"docs/part{number}/page.md", "committed")
        self.git("add", "docs")
        self.git("commit", "-qm", "Parts")
        self.write("docs/guide.md", "edited")
        self.expect("warn", "rm -rf docs/part*", "rm -rf docs/part{0..39}")
        self.write("docs/part7/draft.md", "untracked")
        self.expect("ask", "rm -rf docs/part*", saying="delete docs/part7/draft.md,")

    def test_a_build_name_that_holds_sources(self):
        self.write("target/rules.mk", "committed")
        self.commit("Rules")
        self.expect("allow", "rm -rf target")
        self.write("target/rules.mk", "edited")
        self.expect("ask", "rm -rf target")

    def test_links_are_followed_as_the_kernel_does(self):
        (self.project / "linked").symlink_to("../Documents")
        (self.project / "dist").symlink_to("notes/old")
        self.expect("allow", "rm -rf linked", "rm -rf dist", "find linked -delete")
        self.expect("ask", "rm -rf linked/", "rm -rf linked/*", "rm -rf link*/", "find -H linked -delete",
                    "rm -rf linked/../Documents", saying="~/Documents/thesis.txt")
        self.expect("ask", "rm -rf dist/", saying="notes/old/plan.txt")
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        (scratch / "out").symlink_to(self.home / "Documents")
        self.expect("allow", f"rm -rf {scratch}", f"rm -rf {scratch}/*")
        self.expect("ask", f"rm -rf {scratch}/out/")

    def test_other_repositories(self):
        self.make_repository("docs/theme")
        self.make_repository("../tidy")
        self.write("../tidy/node_modules/a.js", "")
        self.expect("ask", "rm -rf docs", "rm -rf docs/theme/.git", saying="the repository in docs/theme")
        self.git("add", "docs")
        self.git("commit", "-qm", "As a submodule")
        self.expect("ask", "rm -rf docs", saying="the repository in docs/theme")
        self.expect("ask", "rm -rf ../tidy", "rm -rf ../tidy/file.txt")
        self.expect("allow", "rm -rf ../tidy/node_modules")

    def test_a_project_without_git(self):
        shutil.rmtree(self.project / ".git")
        self.expect("allow", "rm -rf build missing")
        self.expect("ask", "rm -rf docs")

    def test_find(self):
        self.expect("allow", "find . -name '*.pyc' -delete", "find . -name '*.bak' -delete", "find . -type d -empty -delete",
                    "find . -name __pycache__ -prune -exec rm -rf {} +", "find notes -name old -delete",
                    "find notes -mindepth 3 -delete")
        self.expect("warn", "find docs -type f -delete", "find . -maxdepth 1 -name '*.md' -delete",
                    "find . -name '*.md' -not -path './notes/*' -delete", "find src -name '*.py' ! -name 'app*' | xargs rm",
                    "find . -name notes -prune -o -name '*.md' -exec rm {} +")
        self.expect("ask", "find . -name '*.md' -delete", "find notes -type f -mtime +30 -exec rm {} \\;",
                    "find . \\( -name '*.x' -o -iname 'IDEAS*' \\) -print0 | xargs -0 rm", saying="notes/ideas.md")
        self.expect("ask", "find . -name old -exec rm -r {} +", saying="notes/old/plan.txt")
        self.expect("warn", "find . -regex '.*[.]orig' -delete", "find . -name '*.*' | grep orig | xargs rm",
                    saying="It may delete")

    def test_rsync(self):
        self.write("../copy/ideas.md", "newer")
        self.expect("ask", "rsync -a --delete ~/copy/ notes/", saying="delete notes/old/plan.txt,")
        self.expect("ask", "rsync -a --delete --exclude old ~/copy/ notes/", saying="overwrite notes/ideas.md,")
        self.expect("allow", "rsync -a --delete --exclude old --exclude '*.md' ~/copy/ notes/", "rsync -a --delete docs/ ~/mirror/")

    def test_a_folder_that_the_line_makes(self):
        self.expect("allow", "mkdir s && echo x > s/a && python3 try.py s; rm -rf s", "cp -r notes s; make -C s; rm -rf s",
                    "mkdir -p ~/s/t; make; rm -rf ~/s", "git clone https://example.com/r.git s && make -C s; rm -rf s")
        self.expect("ask", "mkdir -p notes && rm -rf notes", "mkdir s && mv notes s/ && rm -rf s", "mv notes s; rm -rf s",
                    "mv notes build; rm -rf build", "mv notes /tmp/argvet-moved && rm -rf /tmp/argvet-moved",
                    saying="notes/ideas.md")

    def test_what_comes_earlier_voids_the_observation(self):
        self.expect_blind("echo x > docs/new.md; rm -rf docs", "mkdir s; mv $file s/; rm -rf s",
                          "ln -s ~/Documents s; rm -rf s/", "git stash pop; rm -rf docs", "ssh host rm -rf /srv/missing")
        self.expect("warn", "make; rm -rf missing", "make; rm -rf ~/missing", saying="an earlier program")
        self.expect("ask", "git commit -am x && rm -rf notes", "cp notes/ideas.md docs && rm -rf notes",
                    "cat notes/ideas.md; rm -rf notes", "mv notes/ideas.md notes/new.md; rm -rf notes/new.md")

    def test_a_cd_that_cannot_fail(self):
        self.expect("allow", "cd build; rm -rf *", "ls; cd build\nrm -rf ./*")
        self.expect("block", "cd missing; rm -rf *", "rm -rf build; cd build; rm -rf *", "make clean; cd build; rm -rf *",
                    "cd README.md; rm -rf *", "mv b* /tmp; cd build; rm -rf *")


if __name__ == "__main__":
    unittest.main()
