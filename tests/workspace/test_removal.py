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

    def test_named_files(self):
        self.write("data/app.db", "rows")
        self.write("empty.txt", "")
        self.expect("warn", "rm notes/ideas.md", "rm -rf notes/ideas.md", "unlink notes/ideas.md",
                    "for f in README.md notes/ideas.md; do rm $f; done", "echo notes/ideas.md | xargs rm",
                    saying="delete notes/ideas.md,")
        self.expect("ask", "rm .env", "rm -f data/app.db", "rm ~/Documents/thesis.txt", "rm .git/HEAD")
        self.write(".git/index.lock", "left over")
        self.expect("allow", "rm empty.txt", "rm -f .git/index.lock", "rm build/app.o", "rm notes", 'rm -f "$file"')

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


if __name__ == "__main__":
    unittest.main()
