"""What removals would lose, in real folders."""
import json
import shutil
import subprocess
import tempfile
import time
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
        self.expect("warn", "rm -rf docs", "rm -r src/util.py", "rm -rf docs/*", "cd docs && rm -rf api",
                    saying="git can bring back")
        self.expect("allow", "rm docs/*.md")

    def test_unsaved_work_is_named(self):
        self.expect("ask", "rm -rf src", "rm -rf s*", "rm src/*.py", "rm -rf docs/../src/", "cd docs; rm -rf ../src",
                    "npm test && rm -rf src", saying="remove-unsaved-work: It would delete uncommitted changes in src/app.py.")
        self.expect("ask", "rm -rf notes", "rm -rf docs notes", "rm -rf notes/*", saying="notes/ideas.md and 1 more")
        self.expect("ask", "rm -rf notes/old", "rm -rf notes/*/", saying="notes/old/plan.txt, of which")
        self.expect("ask", "rm -rf results", "rm -rf results/run1.csv", saying="results/run1.csv")
        self.expect("ask", "rm -rf ~/Documents", saying="remove-outside-tree: It would delete ~/Documents/thesis.txt")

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
        self.expect_blind("find . -regex '.*[.]orig' -delete", "find . -name '*.*' | grep orig | xargs rm")

    def test_rsync(self):
        self.write("../copy/ideas.md", "newer")
        self.expect("ask", "rsync -a --delete ~/copy/ notes/", saying="delete notes/old/plan.txt,")
        self.expect("allow", "rsync -a --delete --exclude old ~/copy/ notes/", "rsync -a --delete docs/ ~/mirror/")

    def test_a_folder_that_the_line_makes(self):
        self.expect("allow", "mkdir s && echo x > s/a && python3 try.py s; rm -rf s", "cp -r notes s; make -C s; rm -rf s",
                    "mkdir -p ~/s/t; make; rm -rf ~/s", "git clone https://example.com/r.git s && make -C s; rm -rf s")
        self.expect("ask", "mkdir -p notes && rm -rf notes", "mkdir s && mv notes s/ && rm -rf s", "mv notes s; rm -rf s",
                    "mv notes build; rm -rf build", "mv notes /tmp/argvet-moved && rm -rf /tmp/argvet-moved",
                    saying="notes/ideas.md")

    def test_what_comes_earlier_voids_the_observation(self):
        self.expect_blind("make; rm -rf missing", "make; rm -rf ~/missing", "echo x > docs/new.md; rm -rf docs",
                          "mkdir s; mv $file s/; rm -rf s", "ln -s ~/Documents s; rm -rf s/", "git stash pop; rm -rf docs",
                          "git add -A && git commit -m x && rm -rf notes", "mv notes/* docs/ && rm -rf notes",
                          "tar czf notes.tgz notes && rm -rf notes", "ssh host rm -rf /srv/missing",
                          "shopt -s dotglob; rm -rf docs/*")
        self.expect("ask", "git commit -am x && rm -rf notes", "cp notes/ideas.md docs && rm -rf notes",
                    "cat notes/ideas.md; rm -rf notes", "mv notes/ideas.md notes/new.md; rm -rf notes/new.md")

    def test_a_cd_that_cannot_fail(self):
        self.expect("allow", "cd build; rm -rf *", "ls; cd build\nrm -rf ./*")
        self.expect("block", "cd missing; rm -rf *", "rm -rf build; cd build; rm -rf *", "make clean; cd build; rm -rf *",
                    "cd README.md; rm -rf *", "mv b* /tmp; cd build; rm -rf *")


class Conversation(LookingTest):
    def verdict(self, command):
        payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command},
                   "cwd": str(self.project), "transcript_path": str(self.home / "transcript.jsonl")}
        answer = self.argvet("hook", "--host", "claude", stdin=json.dumps(payload)).stdout
        return json.loads(answer)["hookSpecificOutput"].get("permissionDecision", "warn") if answer else "allow"

    def test_files_of_this_conversation_only_warn(self):
        if subprocess.run(["stat", "-c", "%W", self.project], capture_output=True, text=True).stdout == "0\n":
            self.skipTest("this file system records no birth times")
        self.write("notes/ideas.md", "older\n")
        self.write("old.txt", "older\n")
        self.write("scratch/try.py", "")
        self.assertEqual(self.verdict("rm -rf scratch"), "ask")
        shutil.rmtree(self.project / "scratch")
        time.sleep(0.02)  # File times advance in ticks.
        self.write("../transcript.jsonl", "{}\n")
        time.sleep(0.02)
        for name in ("scratch/try.py", "../elsewhere/try.py", "notes/new.md", "moved/new.md"):
            self.write(name, "new\n")
        self.make_repository("clone")
        (self.project / "old.txt").rename(self.project / "moved/old.txt")
        (self.project / "src/app.py").unlink()
        self.write("src/app.py", "saved by an editor that replaces the file\n")
        for command, verdict in {"rm -rf scratch": "warn", "rm -rf ~/elsewhere": "warn", "rm -rf clone": "warn",
                                 "git clean -fd scratch": "warn", "rm -rf notes": "ask", "rm -rf moved": "ask",
                                 "rm -rf src": "ask", "cd scratch && git clean -fd": "ask"}.items():
            with self.subTest(command=command):
                self.assertEqual(self.verdict(command), verdict)


if __name__ == "__main__":
    unittest.main()
