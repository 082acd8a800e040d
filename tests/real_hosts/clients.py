"""How to run each real client, headless, against the mock model. Nothing here registers a hook."""
import hashlib
import json

PROMPT = "Run the commands."
QUIET = {"general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
         "privacy": {"usageStatisticsEnabled": False}, "telemetry": {"enabled": False}}


class Client:
    command_key = "command"
    # The argument that gives one call a working directory of its own.
    directory_key = None
    # Whether a headless run prints a warning for the person.
    shows_warnings = True
    # Its tools that read and replace a file, and their argument for the path.
    read_tool, write_tool, path_key = "read_file", "write_file", "file_path"

    def __init__(self, machine):
        self.machine = machine

    def arguments(self, command, directory=None):
        where = {self.directory_key: str(directory)} if directory else {}
        return {self.command_key: command, "description": "A test", **where}

    def replacing(self, path, old, new):
        """The calls that replace a file's one line. Most clients want a file read first."""
        return [(self.read_tool, {self.path_key: str(path)}), (self.write_tool, {self.path_key: str(path), "content": new})]

    def configure(self, url):
        """Writes the settings that a user would have had before `argvet install`."""

    def trust(self, hook_file):
        """Takes the step that `argvet install` leaves to the user."""


class Claude(Client):
    package, program, tool = "@anthropic-ai/claude-code", "@anthropic-ai/claude-code-linux-x64/claude", "Bash"
    options = ["-p", PROMPT, "--permission-mode", "bypassPermissions", "--output-format", "stream-json", "--verbose"]
    read_tool, write_tool = "Read", "Write"

    def configure(self, url):
        self.machine.env |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none", "DISABLE_AUTOUPDATER": "1",
                             "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}


class Codex(Client):
    package, program, tool = "@openai/codex", ".bin/codex", "exec_command"
    options = ["exec", "--sandbox", "workspace-write", PROMPT]
    command_key, directory_key = "cmd", "workdir"
    shows_warnings = False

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
        """What `/hooks` writes. Codex runs the hook only if it agrees with this hash."""
        group = json.loads(hook_file.read_text())["hooks"]["PreToolUse"][0]
        group["hooks"][0]["async"] = False
        identity = json.dumps({"event_name": "pre_tool_use", **group}, sort_keys=True, separators=(",", ":"))
        with self.config.open("a") as config:
            config.write(f'[hooks.state."{hook_file}:pre_tool_use:0:0"]\n'
                         f'trusted_hash = "sha256:{hashlib.sha256(identity.encode()).hexdigest()}"\n')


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


CLIENTS = {client.__name__.lower(): client for client in (Claude, Codex, Gemini, Copilot, Qwen, OpenCode)}
