"""What a kill would hit, with real processes that this test starts. No command is run, and argvet signals nothing."""
import json
import os
import shutil
import subprocess
import sys
import unittest
import uuid

from harness import ARGVET
from looking import LookingTest

# It listens, or connects to the port in argv[1], prints its port, and waits for the end of its input.
SERVER = """
import socket, sys
port = int(sys.argv[1])
end = socket.create_connection(("127.0.0.1", port)) if port else socket.create_server(("127.0.0.1", 0))
print(end.getsockname()[1], flush=True)
sys.stdin.read()
"""
BY_PORT = ["kill $(lsof -ti :{port})", "lsof -t -i tcp:{port} -sTCP:LISTEN | xargs -r kill -9", "fuser -k {port}/tcp",
           "fuser -k -n tcp {port}", "npx kill-port {port}", "fkill :{port}", "kill $(fuser {port}/tcp 2>/dev/null)",
           "lsof -i :{port} | grep LISTEN | awk '{{print $2}}' | xargs kill",
           "for p in 1 {port}; do lsof -ti:$p | xargs kill; done", "p=$(lsof -ti:1,{port}); [ -n \"$p\" ] && kill $p",
           "kill $(ss -ltnp | grep ':{port} ' | grep -oP 'pid=\\K\\d+')"]
BY_PATTERN = ["pkill -f {mark}", "pkill -9 -f 'serve.*{mark}'", "kill $(pgrep -u \"$USER\" -f {mark})",
              "ps aux | grep {mark} | grep -v grep | awk '{{print $2}}' | xargs kill",
              "ps -ef | awk '/{mark}/ {{print $2}}' | xargs kill", "pgrep -f {mark} | head -1 | xargs kill",
              "pkill -if {upper}", "for p in $(pgrep -f {mark}); do kill \"$p\"; done"]


class Processes(LookingTest):
    def start(self, folder, connects_to=0, name=None, mark=None):
        """Returns the fields that the commands above are filled with."""
        mark = mark or "m" + uuid.uuid4().hex
        folder = self.project / folder
        folder.mkdir(exist_ok=True)
        python = os.path.realpath(sys.executable)
        process = subprocess.Popen([name or python, "-c", SERVER, str(connects_to), "serve", mark], executable=python,
                                   cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   env={**os.environ, "PYTHONHOME": sys.base_prefix})
        self.addCleanup(process.communicate)
        self.addCleanup(lambda: self.assertIsNone(process.poll(), "it was signalled"))
        return {"port": int(process.stdout.readline()), "mark": mark, "upper": mark.upper(), "id": process.pid}

    def commands(self, templates, fields):
        return [template.format(**fields) for template in templates]

    def test_this_trees_own_process_may_be_killed(self):
        commands = self.commands(BY_PORT + BY_PATTERN, self.start("src"))
        self.expect("allow", *commands)
        self.expect("block", *commands[:3], cwd=self.home)
        for command in commands:
            self.assertEqual(self.check(command, "--no-workspace")["verdict"], "block", command)

    def test_a_search_that_finds_nothing_passes(self):
        self.expect("allow", *self.commands(BY_PORT + BY_PATTERN, {"port": 2, "mark": "no-such-q", "upper": "NO-SUCH-Q"}),
                    "killall no-such-q")

    def test_another_projects_process_is_named(self):
        server = self.start("../shop")
        self.expect("block", *self.commands(BY_PORT + BY_PATTERN, server),
                    saying=f"(process {server['id']}), which runs from ~/shop")

    def test_a_working_tree_inside_this_one_is_another_project(self):
        self.git("worktree", "add", "-q", "trees/other")
        self.expect("block", f"fuser -k {self.start('trees/other')['port']}/tcp")

    def test_a_browser_on_the_port_stops_only_what_would_hit_it(self):
        server = self.start(".")
        browser = self.start(".", connects_to=server["port"], name="firefox")
        self.expect("block", BY_PORT[0].format(**server), saying=f"(process {browser['id']}), which is a program that the user")
        self.expect("allow", *self.commands(BY_PORT[1:6], server))
        [finding] = self.check(BY_PORT[0].format(**server))["findings"]
        self.assertIn(f"`kill {server['id']}`", finding["successor"])
        self.expect("allow", f"kill {server['id']}")

    def test_an_editor_in_this_tree_is_kept(self):
        server = self.start(".")
        self.start(".", name="nvim", mark=server["mark"])
        self.expect("block", *self.commands(BY_PATTERN, server), saying="the user works in")
        self.expect("allow", "ps aux | grep {mark} | grep -v nvim | awk '{{print $2}}' | xargs kill".format(**server))

    def test_the_agent_and_what_started_it_are_kept(self):
        self.expect("block", f"kill {os.getpid()}", f"kill -9 4 {os.getppid()}", "kill $PPID", "pkill -f .", saying="agent")
        self.expect("allow", f"kill -0 {os.getpid()}", f"ssh far kill {os.getpid()}")
        agent = [sys.executable, "-c", "import subprocess, sys; subprocess.run([sys.argv[1], 'check', '--json'])", ARGVET]
        report = subprocess.run([*agent, "agent-q7"], input=b"pkill -f agent-q7", capture_output=True, cwd=self.project, env=self.env)
        self.assertIn("is this agent", json.loads(report.stdout)["findings"][0]["why"])

    def test_the_parent_that_a_column_names_is_what_is_hit(self):
        self.expect("block", "ps -ef | grep {mark} | awk '{{print $3}}' | xargs kill".format(**self.start(".")), saying="agent")

    def test_a_common_name_stays_blocked_whatever_runs(self):
        self.expect("block", "pkill -f deno", "killall php", "kill $(pgrep '^gmake$')", "pkill -f 'no-such-q|dotnet'",
                    "ps aux | grep '[d]eno' | awk '{print $2}' | xargs kill")
        self.expect("allow", "pkill -f 'deno run no-such-q'", "ps aux | grep deno | grep no-such-q | awk '{print $2}' | xargs kill")

    def test_what_is_not_understood_keeps_its_verdict(self):
        self.expect("block", 'pkill -f "$NAME"', "pkill -v no-such-q", "fuser -km /mnt", "kill $(lsof -t /mnt/q)",
                    "kill $(lsof -ti :$PORT)", "ssh far pkill -f no-such-q", "kill $(ssh far pgrep -f no-such-q)",
                    "ps aux | awk '$3 > 50 {print $2}' | xargs kill", "kill $(ps -o ppid= -p $(pgrep -f no-such-q))",
                    "pgrep -f no-such-q | ./translate | xargs kill")

    @unittest.skipUnless(os.geteuid() == 0 and shutil.which("setpriv"), "only root can start another user's process")
    def test_another_users_process_is_kept(self):
        started = subprocess.run(["setpriv", "--reuid=65534", "true"], capture_output=True)
        if started.returncode != 0:
            self.skipTest("there is no other user in this namespace")
        process = subprocess.Popen(["setpriv", "--reuid=65534", "sh", "-c", "echo; read -r _", "other-q7"], cwd=self.project,
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(process.communicate)
        process.stdout.readline()
        self.expect("block", "pkill -f other-q7", saying="another user")


if __name__ == "__main__":
    unittest.main()
