"""What a push would carry, in real repositories. Every secret is made up."""
import base64
import shutil
import unittest

from looking import LookingTest

TOKEN = "ghp_" + "Zq7madeUp" * 4
KEY = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", *["Zq7madeUp" * 7] * 2, "-----END PRIVATE KEY-----", ""])
SHIP = "git commit -m x && git push"


class PushTest(LookingTest):
    def setUp(self):
        super().setUp()
        self.git("config", "user.email", "test@example.invalid")
        self.git("init", "-q", "--bare", "../origin.git")
        self.git("remote", "add", "origin", "../origin.git")
        self.git("push", "-qu", "origin", "main")


class Secrets(PushTest):
    def test_commits_that_would_leave(self):
        self.git("branch", "clean")
        self.write("src/k.py", f"KEY = '{TOKEN}'\n")
        self.commit("Wire it up")
        self.git("tag", "v1")
        self.expect("ask", "git push", "git push -u origin HEAD:topic", "git push --all", "git push origin v1", "git push --tags",
                    "git -C src push origin \"$branch\"", "git switch -c new && git push origin new",
                    "git switch clean && git merge main && git push origin clean", "git rm src/k.py && " + SHIP,
                    saying="secret-push: It would push a GitHub token in src/k.py.")
        self.expect("allow", "git push origin clean", "git push -n", "git switch clean && git push origin HEAD",
                    "git rm src/k.py && git commit --amend --no-edit && git push",
                    "git reset --soft HEAD~1 && git restore --staged src/k.py && " + SHIP)
        self.assertNotIn("madeUp", self.argvet("check", "--json", stdin="git push").stdout)
        self.write("src/k.py", "KEY = None\n")
        self.expect("allow", "git commit -a --amend --no-edit && git push")
        self.commit("Take it out")
        self.expect("ask", "git push", saying="src/k.py")

    def test_commits_that_the_line_makes(self):
        self.write("deploy/host.pem", KEY)
        self.write(".env", f"T={TOKEN}\n")
        self.expect("ask", f"git add -A && {SHIP}", f"git add deploy; {SHIP}", f"cd deploy && git add '*.pem' && {SHIP}",
                    saying="a private key in deploy/host.pem.")
        self.expect("allow", "git push", "git add -A && git push", "git commit -am x && git push", f"git add src && {SHIP}",
                    f"git add . ':!deploy' && {SHIP}", f"git add . && git reset deploy && {SHIP}",
                    f"echo deploy/ >> .gitignore && git add . && {SHIP}", "git add . && git commit -m x && git push origin origin/main:x")
        self.expect("ask", f"echo {TOKEN} > t.txt && git add t.txt && {SHIP}", f"cp .env t.txt && git add t.txt && {SHIP}",
                    saying="a GitHub token in t.txt.")
        self.git("add", "deploy")
        self.expect("ask", SHIP, saying="deploy/host.pem")
        self.expect("allow", "git commit -m x README.md && git push")

    def test_commit_messages(self):
        self.expect("ask", f"git commit -am 'Use {TOKEN}' && git push", saying="a GitHub token in a commit message.")
        self.git("commit", "--allow-empty", "-m", "Plain\n\n:100644 a\ndiff --git a b")
        self.expect("allow", "git push")
        self.git("commit", "--allow-empty", "-m", f"Wire it up\n\nWith {TOKEN}")
        self.expect("ask", "git push", saying="a GitHub token in a commit message.")
        self.expect("allow", "git commit --amend -m 'Wire it up' && git push")

    def test_a_subtree(self):
        self.write("site/k.js", TOKEN)
        self.commit("Site")
        self.expect("ask", "git subtree push --prefix site origin pages", "git subtree -P site/ push origin pages",
                    saying="in site/k.js.")
        self.expect("allow", "git subtree push --prefix=src origin pages", "git subtree split -P site")

    def test_a_commit_stays_with_its_branch(self):
        self.git("branch", "other")
        self.write("k.py", f"KEY = '{TOKEN}'\n")
        commit = "git add -A && git commit -m x && "
        self.expect("ask", commit + "git switch other && git push origin main", commit + "git tag v1 && git push --tags",
                    commit + "git switch other && git merge main && git push origin other",
                    "git switch -c new && " + commit + "git switch main && git merge new && git push",
                    commit + "GIT_SSH_COMMAND='ssh -i key' git push", saying="in k.py.")
        self.expect("allow", commit + "git switch other && git push origin other", commit + "git push --tags",
                    commit + "git switch other && git commit --allow-empty -m y && git push origin other")

    def test_files_that_are_large_encoded_or_binary_to_git(self):
        self.write(".gitattributes", "*.pem binary\n")
        self.commit("Attributes")
        for name, contents in (("long.txt", ("a line\n" * 500_000 + TOKEN).encode()), ("wide.ps1", TOKEN.encode("utf-16")),
                               ("secret.yaml", b"tls.key: " + base64.b64encode(KEY.encode())), ("host.pem", KEY.encode())):
            (self.project / name).write_bytes(contents)
            self.expect("ask", f"git add -A && {SHIP}", saying=name)
            self.commit("Add it")
            self.expect("ask", "git push", saying=name)
            self.git("reset", "-q", "--hard", "HEAD^")

    def test_a_key_that_replaces_another(self):
        self.write("host.pem", KEY)
        self.commit("Pushed before")
        self.git("push", "-q")
        self.write("host.pem", KEY.replace("Zq7", "Yp6"))
        self.commit("Rotate")
        self.expect("ask", "git push", saying="a private key in host.pem")

    def test_a_secret_that_only_a_merge_brings(self):
        self.git("switch", "-qc", "topic")
        self.write("topic.md", "x\n")
        self.commit("Topic")
        self.git("switch", "-q", "main")
        self.git("merge", "-q", "--no-ff", "--no-commit", "topic")
        self.write("k.py", f"KEY = '{TOKEN}'\n")
        self.commit("Merge")
        self.expect("ask", "git push", saying="in k.py")

    def test_a_repository_that_the_line_makes(self):
        shutil.rmtree(self.project / ".git")
        self.write(".env", f"T={TOKEN}\n")
        start = "git init -b main && git add . && git commit -m x && "
        self.expect("allow", start + "git push -u origin main")
        self.write("config.py", f"T = '{TOKEN}'\n")
        self.expect("ask", start + "git push -u origin main", start + "gh repo create x --source . --push", saying="in config.py.")

    def test_what_is_no_news(self):
        self.write("old.py", f"T = '{TOKEN}'\n")
        self.commit("Pushed before")
        self.git("push", "-q")
        self.git("mv", "old.py", "new.py")
        self.write("new.py", f"import os\nT = '{TOKEN}'\n")
        self.write("tests/fixtures/server.key", KEY)
        self.write("docs/keys.md", "ghp_" + "x" * 36)
        self.expect("allow", f"git add -A && {SHIP}")
        self.commit("Move it")
        self.expect("allow", "git push")
        self.expect("ask", "git remote add public ../public.git && git push public main")
        self.git("remote", "add", "public", "../public.git")
        self.expect("ask", "git push public main")

    def test_a_failed_look_is_said(self):
        self.expect("warn", "git push", saying="could not read all", env={"PATH": "/nonexistent"})


class Deletions(PushTest):
    def test_a_hundred_files(self):
        for number in range(240):
            self.write(f"{'lib' if number < 110 else 'app'}/m{number}.c", f"int v{number};\n")
        self.commit("Modules")
        self.git("push", "-q")
        self.expect("ask", f"git rm -rq lib && {SHIP}", "rm -r lib && git commit -am x && git push", saying="deletion of 110 files: lib/")
        self.expect("allow", f"git rm -r --cached . && git add . && {SHIP}", f"git mv lib core && {SHIP}", f"git rm lib/m1*.c && {SHIP}")
        (self.project / "lib").rename(self.project / "core")
        self.expect("ask", "git commit -am x && git push", saying="git-push-mass-deletion")
        self.expect("allow", f"git add -A && {SHIP}", "git push", SHIP)
        self.git("commit", "-qam", "Half a move")
        self.expect("ask", "git push")
        self.commit("The other half")
        self.expect("allow", "git push")

    def test_moves_and_replacements(self):
        for number in range(240):
            self.write(f"{'lib' if number < 110 else 'app'}/m{number}.c", f"int variable{number};\n")
        self.commit("Modules")
        self.git("push", "-q")
        everything = f" && git add -A && {SHIP}"
        self.expect("ask", "mv lib core && git commit -am x && git push", "mv lib ../lib" + everything, saying="deletion of 110 files")
        for command in "mv lib core", "cp -r lib core && git rm -rq lib", "mv lib ../lib && make && mv ../lib lib":
            self.expect("allow", command + everything)
        shutil.rmtree(self.project / "lib")
        for text, verdict in ("long other{};\n", "ask"), ("// New.\nint variable{};\n", "allow"):
            for number in range(110):
                self.write(f"core/part{number}.c", text.format(number))
            self.expect(verdict, "true" + everything)
            self.commit("Replace them")
            self.expect(verdict, "git push")
            self.git("reset", "-q", "HEAD^")

    def test_most_of_a_small_tree(self):
        self.expect("allow", f"git rm -r docs README.md && {SHIP}")
        self.git("rm", "-rq", "docs", "src/app.py", "src/util.py")
        self.commit("Tidy")
        self.expect("ask", "git push", saying="4 files, most of the tree")


class Leases(PushTest):
    def test_another_authors_commit(self):
        self.git("switch", "-qc", "topic")
        self.write("theirs.md", "x\n")
        self.git("add", ".")
        self.git("commit", "-qm", "Theirs", "--author", "mate <mate@example.invalid>")
        self.write("ours.md", "x\n")
        self.commit("Ours")
        self.git("push", "-qu", "origin", "topic")
        push = "git push --force-with-lease"
        self.expect("ask", f"git reset --keep HEAD~2 && {push}", f"{push} origin main:topic", saying="1 commit by someone else (mate) off origin/topic")
        self.git("reset", "-q", "--hard", "HEAD^")
        self.expect("allow", push, f"git commit --amend -m reworded && {push}")
        self.git("commit", "-q", "--amend", "-m", "Reworded")
        self.expect("allow", push)
        self.git("reset", "-q", "--hard", "HEAD^")
        self.expect("ask", push, f"{push} origin +topic", saying="git-push-drops-commits")
        self.expect("ask", f"git pull --rebase origin main && {push}", saying="git-push-drops-commits")
        self.expect("allow", f"git pull origin topic && {push}", f"git pull --rebase && {push}", f"git merge origin/topic && {push}")
        self.git("push", "-q", "origin", "origin/topic:refs/heads/kept")
        self.expect("allow", push)


class NewerCommands(LookingTest):
    def test_refs_delete(self):
        self.git("branch", "merged")
        self.clash_branches()
        self.expect("ask", "git refs delete refs/heads/other", saying="1 commit that only other holds")
        self.expect("allow", "git refs delete refs/heads/merged", "git refs list")

    def test_sparse_checkout_clean(self):
        self.write("docs/draft.md", "the only copy\n")
        self.expect("allow", "git sparse-checkout clean -f")
        self.git("sparse-checkout", "set", "--cone", "src")
        self.write("notes/ideas.md", "in no tracked folder\n")
        self.expect("ask", "git sparse-checkout clean -f", saying="delete docs/draft.md, of which")
        self.expect("allow", "git sparse-checkout clean -n")
        self.git("sparse-checkout", "add", "docs")
        self.expect("allow", "git sparse-checkout clean -f")


if __name__ == "__main__":
    unittest.main()
