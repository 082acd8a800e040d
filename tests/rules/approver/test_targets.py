"""What the approver lets a command write and remove."""
import unittest

from approver import ApproverTest


class Targets(ApproverTest):
    def setUp(self):
        super().setUp()
        self.git("init", "-q")
        for path in ["../.bashrc", "../Documents/thesis.txt", "build/a.o", "a.log", "dotfiles/profile"]:
            self.write(path, "text\n")
        self.write(".gitignore", "build/\n*.log\n")

    def link(self, name, target):
        (self.project / name).symlink_to(target)

    def test_a_target_that_the_line_does_not_fix(self):
        self.assert_refused("target-unfixed", 'rm -f "$f"', 'echo x > "build/$name"', 'echo x > "/tmp/$name"',
                            'cp a.log "$(cat list)"', 'cd "$dir" && touch a', 'cd "/tmp/$dir" && touch a',
                            "ls | xargs rm", 'mkdir -p "$dir"', 'sed -i s/a/b/ "$f"', 'curl -o "$f" https://example.com')
        self.assert_approved('f=a.log; rm -f "$f"', 'for n in 1 2; do touch "f$n"; done', "ls 2>/dev/null >/dev/stderr",
                             "ls | tee >(wc -l)", 'f=$(mktemp) && ls > "$f" && rm "$f"', "ls > /tmp/list.$$",
                             'cat "$f"', "ls >&2", "cp a.log .", "mv a.log build/", "cp build/*.o .")

    def test_an_archive_or_a_patch_beside_a_protected_path(self):
        self.assert_refused("target-unfixed", "tar -xf a.tar", "unzip a.zip -d ~", "patch -p1 < a.diff")
        self.assert_approved("unzip a.zip -d build", "git apply a.diff", "patch a.log a.diff")

    def test_globs_and_searches(self):
        self.assert_approved("rm -rf build/*", "rm -f *.log", "cd build && rm -f ./*.o", "rm -f */*.o",
                             "find build -name '*.o' -delete", "shopt -s nullglob; rm -f *.log")
        self.assert_refused("target-protected", "rm -f .g*/config", "rm -f .git/*.lock", "chmod 600 .*",
                            "rm -f */.git/config", "find .git -name '*.lock' -delete")
        self.assert_refused("target-unfixed", "rm -f ~/Documents/*", "rm -f /tmp/*.log", "rm -f */../../.bashrc",
                            "shopt -s dotglob; rm -f */config", "find . -name config -delete")

    def test_protected_paths(self):
        self.assert_refused("target-protected", *(f"echo x >> {path}" for path in [
            ".git/config", "vendor/lib/.git/config", ".GIT/config", "~/.zshrc", "../.profile", "~/.gitconfig",
            "~/.config/fish/config.fish", "/etc/profile", ".claude/settings.local.json", "~/.codex/hooks.json",
            ".github/hooks/guard.json", ".mcp.json", "sub/.argvet.json", "~/.config/argvet/config.json"]))
        self.assert_refused("target-protected", "cp dotfiles/.zshrc ~", "cp dotfiles/.zshrc ~/", "cp -r dotfiles/. ~",
                            "mv .git old", "chmod +x .git/hooks/pre-push", "git worktree add ~/.claude/a",
                            "sort -o .git/config a.log", "awk '{ print > \".git/config\" }' a.log",
                            "sed -n 'w .git/config' a.log", "wget -O ~/.zshrc https://example.com",
                            "ln ~/.bashrc rc", "git diff --output=.git/config")
        self.assert_approved("echo x > .gitattributes", "echo x > .github/workflows/ci.yml", "touch dotfiles/.zshrc",
                             "cat ~/.bashrc > copy", "cp a.log ~", "tar -xf a.tar -C build", "ls > ~/list.txt",
                             "touch .claude/worktrees/fix/a.txt")

    def test_a_working_tree_below_a_protected_name(self):
        tree = self.write(".claude/worktrees/fix/.git", "gitdir: elsewhere\n").parent
        answers = self.answers(["touch a", "touch .claude/settings.json", "touch ../../settings.json"], directory=tree)
        self.assertEqual([answer["behavior"] for answer in answers], ["allow", "deny", "deny"])

    def test_through_symbolic_links(self):
        self.link("rc", "../.bashrc")
        self.link("dangling", "../.zshenv")
        self.link("hooks", ".git/hooks")
        self.link("papers", "../Documents")
        self.link("build/rc.o", "../../.bashrc")
        self.link("../.profile", "project/dotfiles/profile")
        self.assert_refused("target-protected", "echo x >> rc", "echo x > dangling", "touch hooks/pre-push",
                            "touch hooks/../config", "touch papers/../.bashrc", "touch build/*.o",
                            "echo x >> dotfiles/profile", "mkdir new && touch new/../rc")
        self.assert_refused("removal-outside-tree", "rm papers/thesis.txt", "rm -f pap*/thesis.txt", "rm -r papers/")
        self.assert_approved("rm rc", "rm papers", "rm -f build/*.o")

    def test_through_a_link_that_the_line_makes(self):
        self.link("papers", "../Documents")
        self.assert_refused("target-unfixed", "ln -s ~ h && touch h/.zshrc", "ln -s ~/.bashrc rc; echo x >> rc",
                            "mv papers p && rm p/thesis.txt", "ln -s ~/.bashrc build/ && touch build/.b*")
        self.assert_approved("ln -s a.log latest && cat latest", "rm -f latest && ln -s a.log latest")

    def test_a_removal_outside_the_working_tree(self):
        self.assert_refused("removal-outside-tree", "rm ../Documents/thesis.txt", "rmdir ~/empty", "unlink /opt/a",
                            "mv ~/Documents/thesis.txt .", "cd .. && rm Documents/thesis.txt", "ssh host rm /tmp/a")
        self.assert_refused("removal-outside-tree", "git -C ../Documents rm a", "cd ../Documents && git clean -f")
        self.assert_approved("git rm a.log", "git -C ../Documents clean -n")
        self.assert_approved("rm a.log", "rm -f /tmp/argvet-a.txt", "rm -rf /tmp/argvet-scratch")


if __name__ == "__main__":
    unittest.main()
