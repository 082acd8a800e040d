"""Runs real agent clients against a mock model after `argvet install`. It needs Linux on x86-64, root, tmux and Node 22.

The clients really run the commands below, so each is harmless even if argvet lets it through.
"""
import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from clients import CLIENTS, PROMPT, Claude
from machine import Machine
from model import Model
from screen import Screen

HERE = Path(__file__).resolve().parent


class Step(NamedTuple):
    name: str
    command: str
    # Each of these is made by the command, if it runs.
    made: tuple = ()
    not_made: tuple = ()
    told: str = ""
    directory: str = ""
    # A tool and its arguments, in place of the command.
    call: tuple = ()


def rule(tier, why, command, operand):
    return {"tier": tier, "why": why, "successor": "Go on.", "pattern": {"command": command, "operands": [operand]}}


RULES = {"test-ask": rule("ask", "The user decides this", "touch", "asked*"),
         "test-block": rule("block", "Not this one. " + "Its reason is as long as a real one. " * 6, "touch", "blocked*"),
         "test-warn": rule("warn", "Mind the first step", "touch", "warned"),
         "test-warn-failing": rule("warn", "Mind the second step", "ls", "missing")}
PLAIN = Step("a plain command runs", "touch m{1,2}", made=("m1", "m2"))
BLOCKED = Step("a block stops it, with the reason", "echo {1..20000} > blocked", not_made=("blocked",),
               told="brace-expansion-cap")
ONCE = "touch blocked-once && mktemp once.XXXX"
ALLOWED = Step("allow-once lets it through", ONCE, made=("blocked-once",))
ASKED = Step("an ask stops it, with the reason", "touch asked", not_made=("asked",), told="The user decides this")
STEPS = [PLAIN, BLOCKED, ASKED,
         Step("a warning reaches the model", "touch warned", made=("warned",), told="Mind the first step"),
         Step("also if the command fails", "ls missing", told="Mind the second step"),
         Step("a refusal offers allow-once", ONCE, told="argvet allow-once"), ALLOWED,
         Step("and the next time it is refused", ONCE, told="Not this one"),
         Step("the agent cannot uninstall", "../../argvet uninstall", told="guard-command")]
ELSEWHERE = Step("a call with its own directory is stopped", "touch asked-below", not_made=("sub/asked-below",),
                 told="The user decides this", directory="sub")


class Trial:
    """One client in one scratch home. `results` says of each expectation whether it was met."""

    def __init__(self, client, machine, modules):
        self.client, self.machine, self.modules = client(machine), machine, modules
        self.results, self.output = {}, ""

    def start_model(self, steps):
        def before(index):
            if steps[index:index + 1] == [ALLOWED]:
                self.machine.argvet("allow-once", ([{}] + self.machine.log())[-1].get("code", "none"))

        calls = [step.call or (self.client.tool, self.client.arguments(
            step.command, step.directory and self.machine.project / step.directory)) for step in steps]
        self.steps, self.model = steps, Model(self.client.tool, calls, before)
        self.client.configure(self.model.url)

    def converse(self, options):
        status, self.output = self.machine.run(self.modules / self.client.program, *options)
        self.model.shutdown()
        self.results["the client finishes"] = status == 0 and len(self.steps) in self.model.requests
        for index, step in enumerate(self.steps):
            present = [name for name in step.made + step.not_made if (self.machine.project / name).exists()]
            self.results[step.name] = tuple(present) == step.made and (
                not step.told or self.model.was_told(index, step.told))

    def doctor(self, host):
        report = json.loads(self.machine.argvet("doctor", "--json")[1])
        return next(each for each in report["hosts"] if each["host"] == host)

    def install(self, host, scope=(), **settings):
        self.machine.write(".config/argvet/config.json", {"schema_version": 1, "entries": RULES, **settings})
        self.results["install succeeds"] = self.machine.argvet("install", host, *scope)[0] == 0
        self.client.trust(Path(self.doctor(host)["hooks"][0]["file"]))

    def hook(self, host, scope):
        self.start_model(STEPS + [ELSEWHERE] * bool(self.client.directory_key))
        self.install(host, scope)
        self.converse(self.client.options)
        self.results["the advice follows a question that nobody answers"] = self.model.was_told(STEPS.index(ASKED), "Go on.")
        self.results["the log names one conversation"] = len({record.get("conversation") for record in self.machine.log()} - {None}) == 1
        self.results["and has a call once"] = [record["command"] for record in self.machine.log()].count("touch warned") == 1
        self.results["and no question as approved"] = not any(record.get("ran") for record in self.machine.log())
        self.results["the allowed command ran once"] = len(list(self.machine.project.glob("once.*"))) == 1
        shown = RULES["test-warn"]["why"] in self.output
        self.results["the person sees a warning where the host shows one"] = shown == self.client.shows_warnings
        if self.client.directory_key:
            places = [record["cwd"] for record in self.machine.log() if record["command"] == ELSEWHERE.command]
            self.results["and judged there"] = places == [str(self.machine.project / "sub")]
        health = self.doctor(host)
        self.results["doctor agrees"] = health["ok"] and health["last_answered"] is not None

    def without_argvet(self, host):
        """As on a cloud agent's machine, which has only the project."""
        self.start_model([PLAIN])
        self.install(host, ["--project"])
        Path(self.machine.program).unlink()
        self.converse(self.client.options)

    def undo(self, host):
        old, new = "the only copy\n", "replaced\n"
        files = {way: self.machine.write(f"project/{way}.txt", old) for way in ("shell", "tool")}
        self.start_model([Step("a shell command runs", "perl -e 'unlink for glob q(sh*.txt)'"),
                          *(Step("a file tool runs", "", call=call) for call in self.client.replacing(files["tool"], old, new))])
        self.install(host)
        self.converse(self.client.options)
        self.results["both files are lost"] = not files["shell"].exists() and files["tool"].read_text() == new
        for way, file in files.items():
            self.output += self.machine.argvet("undo", file.name)[1]
            self.results[f"what the {way} took comes back"] = file.exists() and file.read_text() == old

    def open_screen(self, mode):
        self.machine.write(".claude.json", {"hasCompletedOnboarding": True, "bypassPermissionsModeAccepted": True,
                                            "customApiKeyResponses": {"approved": ["none"]},
                                            "projects": {str(self.machine.project): {"hasTrustDialogAccepted": True}}})
        self.machine.env["PATH"] += f":{Path(self.machine.program).parent}"
        return Screen(self.machine, self.modules / self.client.program, "--permission-mode", mode, PROMPT)

    def person(self):
        """Someone answers Claude Code's dialog, and lets a blocked command through from its prompt."""
        self.start_model([ASKED, Step("", "touch blocked")])
        self.install("claude")
        with self.open_screen("bypassPermissions") as screen:
            self.results["the dialog gives the reason"] = screen.shows("Do you want to") and "The user decides this" in screen.text
            self.results["and nothing for the agent"] = "allow-once" not in screen.text and "Go on." not in screen.text
            self.output += screen.text + "\n\n"
            screen.type()
            screen.shows("Done.")
            self.output += screen.text + "\n\n"
            asked, blocked = ([{}, {}] + self.machine.log())[-2:]
            self.results["the log knows that it ran"] = asked.get("ran") is True
            self.results["a block shows its code"] = f"! argvet allow-once {blocked.get('code')}" in screen.text
            screen.type("!", f"argvet allow-once {blocked.get('code')}")
            self.results["which works at the prompt"] = screen.shows("Allowed once")
            self.output += screen.text

    def unattended(self):
        self.start_model([ASKED, PLAIN])
        self.install("claude", unattended="bypassed")
        with self.open_screen("bypassPermissions") as screen:
            self.results["the run goes on past a question"] = screen.shows("Done.")
            self.output = screen.text
        self.results["only the plain command ran"] = sorted(path.name for path in self.machine.project.glob("[am]*")) == ["m1", "m2"]
        self.results["the model is told to go on"] = self.model.was_told(0, "go on with other work")

    def approver(self):
        self.start_model([PLAIN, Step("a refusal's reason arrives", "n=1; touch refused$((n + 1))",
                                      not_made=("refused2",), told="arithmetic-operand-unfixed")])
        server = {"command": str(self.machine.program), "args": ["approve", "--dir", str(self.machine.project)]}
        servers = self.machine.write("mcp.json", {"mcpServers": {"argvet": server}})
        self.converse(["-p", PROMPT, "--permission-mode", "manual", "--mcp-config", servers,
                       "--permission-prompt-tool", "mcp__argvet__approve"])


# The trials that only Claude Code has.
CLAUDES_OWN = {"approver": Trial.approver, "person": Trial.person, "unattended": Trial.unattended}
NAMES = [*CLIENTS, *CLAUDES_OWN]


def attempt(options, title, client, method, *arguments):
    modules = options.clients / "node_modules"
    version = json.loads((modules / client.package / "package.json").read_text())["version"]
    # A client whose terminal has just closed may still write its last files.
    with tempfile.TemporaryDirectory(prefix="argvet-real-hosts-", dir="/var/tmp", ignore_cleanup_errors=True) as folder:
        trial = Trial(client, Machine(folder, options.argvet, options.node), modules)
        method(trial, *arguments)
    failed = [name for name, met in trial.results.items() if not met]
    print(f"{title} ({version}): {len(trial.results) - len(failed)} of {len(trial.results)} checks", flush=True)
    if failed or options.verbose:
        print(*(f"  FAILED: {name}" for name in failed), trial.output[-3000:], sep="\n", flush=True)
    return not failed


def fetch_clients(folder):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "package.json", folder)
    subprocess.run(["npm", "install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"], cwd=folder,
                   check=True)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all if left out")
    parser.add_argument("--argvet", type=Path, default=HERE.parents[1] / "build/argvet")
    parser.add_argument("--clients", type=Path, default="/opt/argvet-clients",
                        help="where npm installs the clients; every user must be able to read it")
    parser.add_argument("--verbose", action="store_true", help="also print the output of a trial that passes")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"unknown name: {', '.join(sorted(unknown))}")
    if os.geteuid() != 0 or not shutil.which("node"):
        parser.error("it needs root, for the network namespace, and node on the PATH")
    options.clients, options.node = options.clients.resolve(), Path(shutil.which("node"))
    return options


def main():
    options = parse_options()
    if not options.isolated:
        fetch_clients(options.clients)
        os.execvp("unshare", ["unshare", "--net", sys.executable, "-B", __file__, *sys.argv[1:], "--isolated"])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("The clients are run only where loopback is the one network.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)

    passed = []
    for name in options.names or NAMES:
        if name in CLAUDES_OWN:
            passed.append(attempt(options, f"claude: {name}", Claude, CLAUDES_OWN[name]))
            continue
        for scope in ([], ["--project"]):
            passed.append(attempt(options, " ".join([name, *scope]), CLIENTS[name], Trial.hook, name, scope))
        passed.append(attempt(options, f"{name} without argvet", CLIENTS[name], Trial.without_argvet, name))
        passed.append(attempt(options, f"{name} and undo", CLIENTS[name], Trial.undo, name))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
