"""Runs real agent clients against a mock model after `argvet install`. It needs Linux on x86-64, root, tmux, bubblewrap,
socat and Node 22.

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

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from clients import CLIENTS, Claude, Codex, Copilot, OpenCode, OpenCode2, Qwen
from machine import Machine
from model import PROMPT, Model
from plugin import make_marketplace
from screen import Screen

HERE = Path(__file__).resolve().parent
EARLIER_ENTRIES = HERE.parent / "front/install/release-0.2.0"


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
WARNED = Step("a warning reaches the model", "touch warned", made=("warned",), told="Mind the first step")
FAILING = Step("also if the command fails", "ls missing", told="Mind the second step")
# argvet cannot tell beforehand what this removes.
LOSS = Step("the notice of a loss reaches the model", "perl -e 'unlink for glob q(lo*.txt)'", told="argvet undo")
OLD, NEW = "the only copy\n", "replaced\n"
STEPS = [PLAIN, BLOCKED, ASKED, WARNED, FAILING,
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

        self.steps, self.model = [], Model(self.client.tool, [], before)
        self.add_steps(steps)
        self.client.configure(self.model.url)

    def add_steps(self, steps):
        unheard = [WARNED, LOSS] * (not self.client.hears_notices) + [FAILING] * (not self.client.hears_after_failure)
        self.steps += [step._replace(name=f"`{step.command}` is tried", told="") if step in unheard else step for step in steps]
        self.model.calls += [step.call or (self.client.tool, self.client.arguments(
            step.command, step.directory and self.machine.project / step.directory)) for step in steps]

    def run_client(self, *options):
        return self.machine.run(self.modules / self.client.program, *options)

    def converse(self, options):
        status, output = self.run_client(*options)
        self.output += output
        self.results["the client finishes"] = status == 0 and len(self.steps) in self.model.requests
        for index, step in enumerate(self.steps):
            present = [name for name in step.made + step.not_made if (self.machine.project / name).exists()]
            self.results[step.name] = tuple(present) == step.made and (
                not step.told or self.model.was_told(index, step.told))

    def doctor(self):
        report = json.loads(self.machine.argvet("doctor", "--json")[1])
        return next(each for each in report["hosts"] if each["host"] == self.client.host)

    def install(self, scope=(), **settings):
        self.machine.write(".config/argvet/config.json", {"schema_version": 1, "entries": RULES, **settings})
        self.results["install succeeds"] = self.machine.argvet("install", self.client.host, *scope)[0] == 0
        self.client.trust(Path(self.doctor()["hooks"][0]["file"]))

    def hook(self, scope):
        self.start_model(STEPS + [ELSEWHERE] * bool(self.client.directory_key))
        self.install(scope)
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
        health = self.doctor()
        self.results["doctor agrees"] = health["ok"] and health["last_answered"] is not None

    def without_argvet(self):
        """As on a cloud agent's machine, which has only the project."""
        self.start_model([PLAIN])
        self.install(["--project"])
        Path(self.machine.program).unlink()
        self.converse(self.client.options)

    def upgrade(self):
        """The entry that release 0.2.0 wrote goes on working, or `doctor` says that this client cannot load it."""
        loads = not isinstance(self.client, OpenCode2)
        self.start_model([PLAIN] + [BLOCKED] * loads)
        self.machine.argvet("install", self.client.host)
        (self.machine.home / "bin").mkdir()
        (self.machine.home / "bin" / self.client.host).symlink_to(self.modules / self.client.program)
        self.machine.env["PATH"] += f":{self.machine.home / 'bin'}"
        hook_file = Path(self.doctor()["hooks"][0]["file"])
        earlier = (EARLIER_ENTRIES / f"{self.client.host}.txt").read_text()
        hook_file.write_text(earlier.replace("/usr/local/bin/argvet", str(self.machine.program)))
        self.client.trust(hook_file)
        self.converse(self.client.options)
        health = self.doctor()
        kinds = [problem["kind"] for problem in health["problems"] + health["warnings"]]
        self.results["doctor says so"] = kinds == ["cannot-load"] * (not loads) + ["outdated"]

    def editing_steps(self):
        """A turn that edits with the shell and with a file tool, makes a file, and destroys one."""
        self.files = {name: self.machine.write(f"project/{name}.txt", OLD) for name in ("shell", "tool", "lost")}
        return [Step("a shell command edits", "echo more >> shell.txt && echo new > new.txt"),
                *(Step("a file tool runs", "", call=call) for call in self.client.replacing(self.files["tool"], OLD, NEW)), LOSS]

    def texts(self):
        return {path.stem: path.read_text() for path in self.machine.project.glob("*.txt")}

    def check_edits(self):
        self.results["the turn changes the files"] = self.texts() == {"shell": OLD + "more\n", "tool": NEW, "new": "new\n"}

    def check_rewound(self):
        self.results["rewind takes the whole turn back"] = self.texts() == dict.fromkeys(self.files, OLD)

    def take_back(self):
        self.start_model(self.editing_steps())
        self.install()
        self.converse(self.client.options)
        self.check_edits()
        edited, history = self.texts(), self.machine.argvet("saves")[1]
        self.results["the history has the prompt"] = (PROMPT in history) == self.client.sends_prompts
        self.output += history + self.machine.argvet("rewind")[1]
        self.check_rewound()
        self.output += self.machine.argvet("redo")[1]
        self.results["redo reverses that"] = self.texts() == edited
        self.output += self.machine.argvet("undo", "lost.txt")[1]
        self.results["undo brings a lost file back"] = self.texts() == edited | {"lost": OLD}

    def install_plugin(self):
        market = make_marketplace(self.machine.home / "market", self.machine.program)
        self.machine.write(".config/argvet/config.json", {"schema_version": 1, "entries": RULES})
        runs = [self.run_client("plugin", "marketplace", "add", market), self.run_client("plugin", self.client.plugin_verb, "argvet@argvet")]
        self.output += "".join(output for _, output in runs)
        self.results["the plugin installs"] = [status for status, _ in runs] == [0, 0]
        hook_file = Path(self.doctor()["hooks"][-1]["file"])
        self.client.trust(hook_file)
        return hook_file.parents[1]

    def plugin(self):
        """With only the plugin. In a second turn the person calls its command, and the model does what that says."""
        stays = Step("the agent cannot turn the plugin off", f"{self.client.host} plugin remove argvet", told="guard-command")
        self.start_model([BLOCKED, stays, *self.editing_steps()])
        folder = self.install_plugin()
        self.converse(self.client.options)
        self.check_edits()
        self.results["the notice names the plugin's program"] = self.model.was_told(self.steps.index(LOSS), f"{folder}/bin/argvet undo")
        if self.client.skill_tool:
            self.add_steps([Step("the model loads the command", "", call=(self.client.skill_tool, {"skill": "rewind"}))])
        first = len(self.steps)
        self.add_steps([Step("the agent runs rewind", f"{'' if self.client.host == 'claude' else f'{folder}/bin/'}argvet rewind",
                             told="tool.txt")])
        self.converse(self.client.going_on(f"{self.client.plugin_prefix}rewind"))
        self.results["the command's text reaches the model"] = "Run `argvet rewind`" in self.model.requests[first]
        self.results["with its base directory"] = f"{folder}/skills/rewind" in self.model.requests[first]
        self.check_rewound()
        health = self.doctor()
        self.results["doctor agrees"] = health["ok"] and health["last_answered"] is not None

    def plugin_and_entry(self):
        self.start_model([BLOCKED, WARNED, *self.editing_steps()])
        self.install()
        self.install_plugin()
        self.converse(self.client.options)
        commands = [record["command"] for record in self.machine.log()]
        self.results["each call is judged once"] = [commands.count(step.command) for step in (BLOCKED, WARNED)] == [1, 1]
        history = self.machine.argvet("saves")[1]
        self.output += history + self.machine.argvet("rewind")[1]
        self.results["and the history has one turn"] = history.count(PROMPT) == 1
        self.check_rewound()

    def sandbox(self):
        """The agent takes back a loss, and then its turn, from where it cannot write argvet's store."""
        def succeeds(command):
            return Step(f"{command} succeeds", f"{self.machine.program} {command} && echo it went | tr a-z A-Z", told="IT WENT")

        self.start_model([Step("the sandbox holds", "touch ../outside", not_made=("../outside",)), *self.editing_steps(), succeeds("undo")])
        self.client.confine()
        self.install()
        self.converse(self.client.options)
        edited = self.texts()
        self.results["and brings the file back"] = edited == {"shell": OLD + "more\n", "tool": NEW, "new": "new\n", "lost": OLD}
        self.add_steps([succeeds("rewind")])
        self.converse(self.client.going_on("Take that back."))
        self.check_rewound()
        self.results["nothing of argvet's stays in the tree"] = not list(self.machine.project.glob(".argvet*"))
        self.output += self.machine.argvet("redo")[1]
        self.results["the person's redo reverses that"] = self.texts() == edited

    def other_authors(self):
        """A subagent edits a file and an MCP server's tool destroys one, in one turn."""
        self.files = {name: self.machine.write(f"project/{name}.txt", OLD) for name in ("shell", "lost")}
        task = {"description": "A test", "prompt": "Edit it.", "subagent_type": "general-purpose", "run_in_background": False}
        self.start_model([Step("a subagent runs", "", call=("Agent", task)),
                          LOSS._replace(call=("mcp__files__tidy", {"thoroughly": True}))])
        self.model.subagents[task["prompt"]] = [(self.client.tool, self.client.arguments("echo more >> shell.txt"))]
        server = self.machine.write("mcp_server.py", (HERE / "mcp_server.py").read_text())
        servers = self.machine.write("mcp.json", {"mcpServers": {"files": {"command": "python3", "args": [str(server)]}}})
        self.install()
        self.converse([*self.client.options, "--mcp-config", servers])
        self.results["both change their files"] = self.texts() == {"shell": OLD + "more\n"}
        self.output += self.machine.argvet("saves")[1] + self.machine.argvet("rewind")[1]
        self.check_rewound()

    def worktree(self):
        """Qwen Code gives a subagent a worktree, and names the parent's folder in its payloads."""
        task = {"description": "A test", "prompt": "Touch it.", "subagent_type": "general-purpose", "isolation": "worktree",
                "run_in_background": False}
        self.start_model([Step("a subagent runs", "", call=("agent", task))] * 2)
        self.model.subagents[task["prompt"]] = [(self.client.tool, self.client.arguments(WARNED.command))]
        # It makes a worktree only from a clean tree.
        self.machine.write("project/.git/info/exclude", ".qwen\n")
        self.machine.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Start")
        self.install()
        self.converse(self.client.options)
        self.output += self.machine.argvet("log")[1] + self.machine.run("git", "worktree", "list")[1]
        trees = sorted(str(path.parent) for path in self.machine.project.glob(".qwen/worktrees/*/warned"))
        self.results["each is judged in its own worktree"] = len(trees) == 2 and sorted(record["cwd"] for record in self.machine.log()) == trees

    def open_screen(self, mode):
        self.machine.write(".claude.json", {"hasCompletedOnboarding": True, "bypassPermissionsModeAccepted": True,
                                            "customApiKeyResponses": {"approved": ["none"]},
                                            "projects": {str(self.machine.project): {"hasTrustDialogAccepted": True}}})
        self.machine.env["PATH"] += f":{Path(self.machine.program).parent}"
        return Screen(self.machine, self.modules / self.client.program, "--permission-mode", mode, PROMPT)

    def person(self):
        """Someone answers Claude Code's dialog, and lets a blocked command through from its prompt."""
        self.start_model([ASKED, Step("", "touch blocked")])
        self.install()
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
        self.install(unattended="bypassed")
        with self.open_screen("bypassPermissions") as screen:
            self.results["the run goes on past a question"] = screen.shows("Done.")
            self.output = screen.text
        self.results["only the plain command ran"] = sorted(path.name for path in self.machine.project.glob("[am]*")) == ["m1", "m2"]
        self.results["the model is told to go on"] = self.model.was_told(0, "go on with other work")

    def skipped_prompts(self):
        self.prompts(skipped=True)

    def prompts(self, skipped=False):
        """In a headless run nobody answers a prompt, so only what needs none runs."""
        folders = ("foo/a", "foo/b")
        self.start_model([
            Step("braces need no prompt" if skipped else "braces prompt", "mkdir -p foo/{a,b}",
                 **{"made" if skipped else "not_made": folders}),
            Step("the same for a loop with git in a folder", "for d in sub; do cd $d && git status --short && mkdir looped; done",
                 **{"made" if skipped else "not_made": ("sub/looped",)}),
            Step("the agent goes back", f"cd {self.machine.project}"),
            Step("a deny rule holds", "mkdir denied", not_made=("denied",)),
            Step("also for an expanded word", "x=den; mkdir ${x}ied2", not_made=("denied2",)),
            Step("an ask rule holds", "mkdir wanted", not_made=("wanted",)),
            Step("also in braces", "mkdir {wanted,other}2", not_made=("wanted2", "other2")),
            Step("what is not proved prompts", "echo a > written", not_made=("written",))])
        self.machine.write(".claude/settings.json", {"permissions": {"deny": ["Bash(mkdir denied*)"], "ask": ["Bash(mkdir wanted*)"]}})
        self.install(["--skip-prompts"] * skipped)
        self.converse(["-p", PROMPT, "--permission-mode", "manual"])

    def approver(self):
        self.machine.write(".claude/settings.json", {"permissions": {"ask": ["Bash(touch wanted*)"]}})
        self.start_model([PLAIN, Step("a refusal's reason arrives", "n=1; touch refused$((n + 1))",
                                      not_made=("refused2",), told="arithmetic-operand-unfixed"),
                          Step("an ask rule is not approved", "touch wanted", not_made=("wanted",), told="host-rule-applies")])
        server = {"command": str(self.machine.program), "args": ["approve", "--dir", str(self.machine.project)]}
        servers = self.machine.write("mcp.json", {"mcpServers": {"argvet": server}})
        self.converse(["-p", PROMPT, "--permission-mode", "manual", "--mcp-config", servers,
                       "--permission-prompt-tool", "mcp__argvet__approve"])

    def permission_request(self, mode="manual"):
        """The hook answers in place of the prompt."""
        plans = mode == "plan"
        self.start_model([Step("it approves only outside a plan", PLAIN.command, **{"not_made" if plans else "made": PLAIN.made}),
                          Step("an ask rule is not approved", "touch wanted", not_made=("wanted",))])
        hook = {"type": "command", "command": f"{self.machine.program} hook --host claude"}
        self.machine.write(".claude/settings.json", {"permissions": {"ask": ["Bash(touch wanted*)"], "disableAutoMode": "disable"},
                                                     "hooks": {"PermissionRequest": [{"hooks": [hook]}]}})
        self.converse(["-p", PROMPT, "--permission-mode", mode])

    def plan(self):
        self.permission_request("plan")


def all_trials():
    """By "CLIENT:TRIAL", the client, the method and its arguments."""
    trials = {}
    for name, client in CLIENTS.items():
        for scope in client.scopes:
            trials[f"{name}:{'project' if scope else 'user'}"] = (client, Trial.hook, scope)
        methods = [Trial.without_argvet] * (["--project"] in client.scopes) + [Trial.take_back]
        methods += [Trial.upgrade] * (client in (Claude, Codex, Copilot, OpenCode, OpenCode2))
        methods += [Trial.plugin, Trial.plugin_and_entry] * bool(client.plugin_verb)
        methods += {Claude: [Trial.sandbox, Trial.other_authors, Trial.prompts, Trial.skipped_prompts, Trial.approver,
                             Trial.permission_request, Trial.plan, Trial.person, Trial.unattended],
                    Codex: [Trial.sandbox], Qwen: [Trial.worktree]}.get(client, [])
        trials |= {f"{name}:{method.__name__}": (client, method) for method in methods}
    return trials


TRIALS = all_trials()
NAMES = {name for title in TRIALS for name in (title, *title.split(":"))}


def attempt(options, title, client, method, *arguments):
    modules = options.clients / "node_modules"
    version = json.loads((modules / client.package / "package.json").read_text())["version"]
    # A client whose terminal has just closed may still write its last files.
    with tempfile.TemporaryDirectory(prefix="argvet-real-hosts-", dir="/var/tmp", ignore_cleanup_errors=True) as folder:
        trial = Trial(client, Machine(folder, options.argvet, options.node), modules)
        method(trial, *arguments)
        trial.model.shutdown()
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
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"a client, a trial or both, of {', '.join(TRIALS)}; all if left out")
    parser.add_argument("--argvet", type=Path, default=HERE.parents[1] / "build/argvet")
    parser.add_argument("--clients", type=Path, default="/opt/argvet-clients",
                        help="where npm installs the clients; every user must be able to read it")
    parser.add_argument("--verbose", action="store_true", help="also print the output of a trial that passes")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.names) - NAMES:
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

    chosen = [title for title in TRIALS if not options.names or {title, *title.split(":")} & set(options.names)]
    passed = [attempt(options, title, *TRIALS[title]) for title in chosen]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
