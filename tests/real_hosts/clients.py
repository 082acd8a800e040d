"""How to run each real client, headless, against the mock model. Nothing here registers a hook."""
from codex_trust import codex_trust
from model import PROMPT

QUIET = {"general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
         "privacy": {"usageStatisticsEnabled": False}, "telemetry": {"enabled": False}}


class Client:
    command_key = "command"
    # The argument that gives one call a working directory of its own.
    directory_key = None
    # Whether a headless run prints a warning for the person.
    shows_warnings = True
    # Whether the model hears from a hook that does not block, and does so after a command that failed.
    hears_notices = hears_after_failure = True
    # Whether a headless run tells a hook of its prompt.
    sends_prompts = True
    scopes = ([], ["--project"])
    # For a host that takes the plugin: how it is installed, and how a prompt calls one of its commands.
    plugin_verb = plugin_prefix = None
    # The tool with which the model loads such a command, if a headless run leaves that to it.
    skill_tool = None
    # Its tools that read and replace a file, and their argument for the path.
    read_tool, write_tool, path_key = "read_file", "write_file", "file_path"

    def __init__(self, machine):
        self.machine = machine
        self.host = type(self).__name__.lower().rstrip("2")

    def arguments(self, command, directory=None):
        where = {self.directory_key: str(directory)} if directory else {}
        return {self.command_key: command, "description": "A test", **where}

    def replacing(self, path, old, new):
        """The calls that replace a file's one line. Most clients want a file read first."""
        return [(self.read_tool, {self.path_key: str(path)}), (self.write_tool, {self.path_key: str(path), "content": new})]

    def configure(self, url):
        """Writes the settings that a user would have had before `argvet install`."""

    def confine(self):
        """Has its commands run in its sandbox, unless they do anyway."""

    def trust(self, hook_file):
        """Takes the step that `argvet install` leaves to the user."""


class Claude(Client):
    package, program, tool = "@anthropic-ai/claude-code", "@anthropic-ai/claude-code-linux-x64/claude", "Bash"
    options = ["-p", PROMPT, "--permission-mode", "bypassPermissions", "--output-format", "stream-json", "--verbose"]
    read_tool, write_tool = "Read", "Write"
    plugin_verb, plugin_prefix = "install", "/argvet:"

    def going_on(self, prompt):
        """In the mode that prompts, where only what a command or the sandbox allows is run."""
        return ["--continue", "-p", prompt, "--permission-mode", "manual"]

    def confine(self):
        self.machine.write(".claude/settings.json", {"sandbox": {"enabled": True, "allowUnsandboxedCommands": False},
                                                     "permissions": {"allow": ["Bash"]}})

    def configure(self, url):
        self.machine.env |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none", "DISABLE_AUTOUPDATER": "1",
                             "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}


class Codex(Client):
    package, program, tool = "@openai/codex", ".bin/codex", "exec_command"
    options = ["exec", "--sandbox", "workspace-write", PROMPT]
    command_key, directory_key = "cmd", "workdir"
    shows_warnings = False
    plugin_verb, plugin_prefix = "add", "$argvet:"

    def going_on(self, prompt):
        return [*self.options[:-1], "resume", "--last", prompt]

    def configure(self, url):
        self.machine.env["MOCK_KEY"] = "none"
        self.config = self.machine.write(".codex/config.toml", "\n".join([
            'model = "mock"', 'model_provider = "mock"', "check_for_update_on_startup = false",
            "[analytics]", "enabled = false",
            "[model_providers.mock]", 'name = "mock"', f'base_url = "{url}/v1"', 'wire_api = "responses"',
            'env_key = "MOCK_KEY"', f'[projects."{self.machine.project}"]', 'trust_level = "trusted"', ""]))

    def replacing(self, path, old, new):
        """Codex hands a patch in a shell command to its own tool."""
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}+{new}*** End Patch"
        return [(self.tool, self.arguments(f"apply_patch <<'EOF'\n{patch}\nEOF"))]

    def trust(self, hook_file):
        with self.config.open("a") as config:
            config.write(codex_trust(hook_file, "argvet@argvet:hooks/hooks.json" if "plugins" in hook_file.parts else None))


class Gemini(Client):
    package, program, tool = "@google/gemini-cli", ".bin/gemini", "run_shell_command"
    options = ["-m", "gemini-2.5-flash", "-p", PROMPT, "--approval-mode", "yolo"]
    directory_key = "dir_path"

    def configure(self, url):
        self.machine.env |= {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": url,
                             "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        self.machine.write(".gemini/settings.json", {**QUIET, "security": {"auth": {"selectedType": "gemini-api-key"}}})


class Copilot(Client):
    package, program, tool = "@github/copilot", "@github/copilot-linux-x64/copilot", "bash"
    options = ["-p", PROMPT, "--no-auto-update", "--allow-all-tools"]
    plugin_verb, plugin_prefix, skill_tool = "install", "/argvet:", "skill"

    def going_on(self, prompt):
        """It would ask before it runs the plugin's program, which lies outside the project."""
        return ["--continue", "--allow-all-paths", *(prompt if option == PROMPT else option for option in self.options)]

    def replacing(self, path, old, new):
        return [("edit", {"path": str(path), "old_str": old, "new_str": new})]

    def configure(self, url):
        self.machine.env |= {"COPILOT_OFFLINE": "true", "COPILOT_MODEL": "mock", "COPILOT_PROVIDER_API_KEY": "none",
                             "COPILOT_PROVIDER_BASE_URL": f"{url}/v1"}

    def trust(self, hook_file):
        if hook_file.is_relative_to(self.machine.project):
            self.machine.write(".copilot/config.json", {"trustedFolders": [str(self.machine.project)]})


class Qwen(Client):
    package, program, tool = "@qwen-code/qwen-code", ".bin/qwen", "run_shell_command"
    options = ["-p", PROMPT, "--approval-mode", "yolo"]
    directory_key = "directory"
    shows_warnings = False

    def configure(self, url):
        self.machine.env |= {"OPENAI_API_KEY": "none", "OPENAI_BASE_URL": f"{url}/v1", "OPENAI_MODEL": "mock"}
        self.machine.write(".qwen/settings.json", {**QUIET, "security": {"auth": {"selectedType": "openai"}}})


class OpenCode(Client):
    package, program, tool = "opencode-ai", "opencode-linux-x64/bin/opencode", "bash"
    options = ["run", PROMPT]
    read_tool, write_tool, path_key = "read", "write", "filePath"
    directory_key = "workdir"

    def configure(self, url):
        self.machine.env |= {f"OPENCODE_DISABLE_{feature}": "1"
                             for feature in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")}
        self.machine.env["npm_config_offline"] = "true"
        provider = {"npm": "@ai-sdk/openai-compatible", "models": {"mock": {}},
                    "options": {"baseURL": f"{url}/v1", "apiKey": "none"}}
        self.machine.write(".config/opencode/opencode.json", {
            "model": "mock/mock", "share": "disabled", "permission": {"bash": "allow"}, "provider": {"mock": provider}})


class OpenCode2(OpenCode):
    package, program, tool = "@opencode/cli", "@opencode/cli-linux-x64/bin/opencode", "shell"
    options = ["run", "--standalone", PROMPT]
    path_key = "path"


class Pi(Client):
    package, program, tool = "@earendil-works/pi-coding-agent", ".bin/pi", "bash"
    options = ["--provider", "mock", "--model", "mock", "-p", PROMPT]
    read_tool, write_tool, path_key = "read", "write", "path"

    def configure(self, url):
        self.machine.env["PI_OFFLINE"] = "1"
        self.machine.write(".pi/agent/models.json", {"providers": {"mock": {
            "baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": "none", "models": [{"id": "mock"}]}}})

    def trust(self, hook_file):
        self.options = ["--approve", *self.options]


class Kimi(Client):
    package, program, tool = "@moonshot-ai/kimi-code", ".bin/kimi", "Bash"
    options = ["-p", PROMPT]
    read_tool, write_tool, path_key = "Read", "Write", "path"
    directory_key = "cwd"
    shows_warnings = hears_notices = hears_after_failure = False
    scopes = ([],)

    def configure(self, url):
        self.machine.write(".kimi-code/config.toml", "\n".join([
            'default_model = "mock"', "telemetry = false",
            "[providers.mock]", 'type = "openai"', f'base_url = "{url}/v1"', 'api_key = "none"',
            "[models.mock]", 'provider = "mock"', 'model = "mock"', "max_context_size = 200000", ""]))


class Droid(Client):
    package, program, tool = "droid", "@factory/cli-linux-x64/bin/droid", "Execute"
    options = ["exec", "--skip-permissions-unsafe", "-m", "custom:mock-0", PROMPT]
    read_tool, write_tool = "Read", "Create"
    shows_warnings = hears_after_failure = sends_prompts = False

    def arguments(self, command, directory=None):
        return {"command": command, "summary": "A test", "riskLevel": "low", "riskLevelReason": "A test"}

    def configure(self, url):
        self.machine.env["FACTORY_DROID_AUTO_UPDATE_ENABLED"] = "false"
        self.machine.write(".factory/settings.json", {"customModels": [{
            "model": "mock", "displayName": "mock", "baseUrl": f"{url}/v1", "apiKey": "none",
            "provider": "generic-chat-completion-api"}]})


CLIENTS = {client.__name__.lower(): client
           for client in (Claude, Codex, Gemini, Copilot, Qwen, OpenCode, OpenCode2, Pi, Kimi, Droid)}
