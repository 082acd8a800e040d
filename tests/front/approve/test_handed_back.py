"""Runs the text that is handed back, under each login shell. The commands are builtins and `cat`, in a scratch folder."""
import shutil
import subprocess
import unittest

from approver import ApproverTest


class UnderBash(ApproverTest):
    shell = ["bash", "--noprofile", "--norc", "-c"]

    def handed_back(self, command, directory=None):
        [answer] = self.answers([command], directory=directory)
        self.assertEqual(answer["behavior"], "allow", answer)
        return answer["updatedInput"]["command"]

    def run_text(self, text):
        program = shutil.which(self.shell[0])
        self.assertIsNotNone(program, f"{self.shell[0]} is not installed")
        return subprocess.run([program, *self.shell[1:], text], cwd=self.home, env={"HOME": str(self.home), "PATH": ""},
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=20)

    def test_the_command_arrives_byte_for_byte(self):
        show = 'printf %s "$BASH_EXECUTION_STRING"'
        for rest in ["", """; : "it's" 'a "b"' '' \\' $'\\''""", "\n\n: 'one\ntwo'\n", " # it's a comment",
                     "; : <<'EOF'\n'$HOME' `x` \\\nEOF", "; : 'é ! \t\r\x1b %s }' a\\\nb =ls"]:
            with self.subTest(rest):
                self.assertEqual(self.run_text(self.handed_back(show + rest)).stdout, (show + rest).encode())

    def test_odd_directory_names_arrive_byte_for_byte(self):
        for name in ["a b", "it's", 'q"$HOME`x`', "new\nline", "-P", "*", "é\\", "a(b) !c"]:
            with self.subTest(name):
                directory = self.project / name
                directory.mkdir()
                self.assertEqual(self.run_text(self.handed_back("pwd", directory)).stdout, f"{directory}\n".encode())

    def test_the_appended_pwd_runs(self):
        for command in ["cd /", ": # comment", "/bin/cat <<EOF\ntext\nEOF", "exit 0", "exec /bin/cat"]:
            with self.subTest(command):
                self.run_text(self.handed_back(command) + " && pwd -P >| ../where")
                self.assertEqual((self.home / "where").read_text(), f"{self.project}\n")
                (self.home / "where").unlink()

    def test_a_missing_directory_runs_nothing(self):
        text = self.handed_back("echo one; echo two\necho three || echo four")
        self.project.rmdir()
        done = self.run_text(text)
        self.assertEqual(done.stdout, b"")
        self.assertNotEqual(done.returncode, 0)

    def test_the_exit_status_is_kept(self):
        self.assertEqual(self.run_text(self.handed_back("exit 37") + " && pwd -P >| ../where").returncode, 37)

    def test_the_environment_has_no_effect(self):
        start_up = self.write("start.sh", "echo from-file\n")
        for variable in [f"BASH_ENV={start_up}", "BASH_FUNC_echo%%=() { builtin echo from-function; }",
                         "SHELLOPTS=noglob"]:
            with self.subTest(variable):
                text = self.handed_back("echo *.sh")
                self.assertEqual(self.run_with(variable, text), b"start.sh\n")
                self.assertNotEqual(self.run_with(variable, text.replace(" -p ", " ")), b"start.sh\n")

    def run_with(self, variable, text):
        """Sets the variable for the inner bash alone, since a login shell that is bash would obey it too."""
        return self.run_text(text.replace("&& /bin/bash", f"&& /usr/bin/env '{variable}' /bin/bash", 1)).stdout


class UnderZsh(UnderBash):
    shell = ["zsh", "-f", "-c"]


class UnderZshWithOptions(UnderBash):
    shell = ["zsh", "-f", "-o", "rcquotes", "-o", "extendedglob", "-c"]


if __name__ == "__main__":
    unittest.main()
