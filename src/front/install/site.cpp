#include "front/install/site.hpp"

#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <climits>
#include <cstdlib>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/common/command.hpp"
#include "workspace/process.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

constexpr std::string_view kTenSeconds = R"({"type":"command","command":"","timeout":10})";
constexpr std::string_view kTenThousandMilliseconds = R"({"type":"command","command":"","timeout":10000})";

constexpr Site kSites[] = {
    {.host = "claude",
     .title = "Claude Code",
     .programs = "claude",
     .folder = ".claude",
     .variable = "CLAUDE_CONFIG_DIR",
     .file = "settings.json",
     .project_folder = ".claude",
     .events = "PreToolUse",
     .matcher = "Bash|Monitor|PowerShell",
     .entry = kTenSeconds,
     .sample = R"({"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":@}})"},
    {.host = "codex",
     .title = "Codex",
     .programs = "codex",
     .folder = ".codex",
     .variable = "CODEX_HOME",
     .file = "hooks.json",
     .project_folder = ".codex",
     .events = "PreToolUse",
     .matcher = "Bash",
     .entry = kTenSeconds,
     .sample = R"({"hook_event_name":"PreToolUse","turn_id":"1","tool_name":"Bash","tool_input":{"command":@}})",
     .trust_step = "Codex silently skips a hook until you trust it: start Codex, type /hooks and trust argvet's.",
     .project_trust_step = "Codex reads a project's hooks only if you trust the project."},
    {.host = "gemini",
     .title = "Gemini CLI",
     .programs = "gemini",
     .folder = ".gemini",
     .variable = "GEMINI_CLI_HOME",
     .file = "settings.json",
     .project_folder = ".gemini",
     .events = "BeforeTool|AfterTool",
     .matcher = "run_shell_command",
     .entry = kTenThousandMilliseconds,
     .sample = R"({"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":@}})",
     .trust_step = "Gemini CLI runs no hooks in a folder that you do not trust."},
    {.host = "copilot",
     .title = "Copilot CLI",
     .programs = "copilot",
     .folder = ".copilot",
     .variable = "COPILOT_HOME",
     .file = "hooks/argvet.json",
     .project_folder = ".github",
     .layout = Site::Layout::list,
     .events = "preToolUse",
     .matcher = "bash|powershell",
     .entry = R"({"type":"command","bash":"","timeoutSec":10})",
     .command_key = "bash",
     .sample = R"({"toolName":"bash","toolArgs":{"command":@}})",
     .project_trust_step = "Copilot CLI skips a project's hooks until you trust the folder."},
    {.host = "qwen",
     .title = "Qwen Code",
     .programs = "qwen",
     .folder = ".qwen",
     .variable = "QWEN_HOME",
     .file = "settings.json",
     .project_folder = ".qwen",
     .events = "PreToolUse|PostToolUse|PostToolUseFailure",
     .matcher = "run_shell_command|monitor",
     // Old releases know only milliseconds, and new ones read a number this large that way too.
     .entry = kTenThousandMilliseconds,
     .sample = R"({"hook_event_name":"PreToolUse","tool_name":"run_shell_command","tool_input":{"command":@}})"},
    {.host = "cursor",
     .title = "Cursor",
     .programs = "cursor|cursor-agent",
     .folder = ".cursor",
     .file = "hooks.json",
     .project_folder = ".cursor",
     .layout = Site::Layout::list,
     .events = "beforeShellExecution",
     .entry = R"({"command":"","timeout":10})",
     .sample = R"({"hook_event_name":"beforeShellExecution","command":@})",
     .project_trust_step = "Cursor runs a project's hooks only in a workspace that you trust."},
    {.host = "opencode",
     .title = "OpenCode",
     .programs = "opencode",
     .file = "plugins/argvet.js",
     .project_folder = ".opencode",
     .layout = Site::Layout::plugin,
     .sample = R"({"hook_event_name":"tool.execute.before","tool_name":"bash","tool_input":{"command":@}})"},
};

std::string running_program() {
  char path[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
  std::uint32_t size = sizeof path;
  _NSGetExecutablePath(path, &size);
#endif
  char real[PATH_MAX];
  if (realpath(path, real) == nullptr) throw UsageError("cannot find this program's own path");
  return real;
}

}  // namespace

std::string Site::user_folder(const Environment& environment) const {
  if (folder.empty()) return normal_path(environment.config_home, host);
  const char* moved = std::getenv(std::string(variable).c_str());
  if (moved == nullptr || moved[0] == '\0') return normal_path(environment.home, folder);
  // Gemini CLI's variable stands for the home directory, and the others for the folder itself.
  return normal_path(normal_path(environment.cwd, moved), host == "gemini" ? folder : "");
}

bool Site::is_present(const Environment& environment) const {
  for (const std::string_view program : Split(programs, '|')) {
    if (find_on_path(std::string(program))) return true;
  }
  return access(user_folder(environment).c_str(), F_OK) == 0;
}

std::span<const Site> all_sites() { return kSites; }

Place user_place(const Site& site, const Environment& environment) {
  return {&site, normal_path(site.user_folder(environment), site.file)};
}

Place project_place(const Site& site, const Environment& environment) {
  return {&site, normal_path(project_root(environment), concat({site.project_folder, "/", site.file})), true};
}

std::string project_root(const Environment& environment) {
  return real_workspace()->working_tree_of(environment.cwd).value_or(environment.cwd);
}

std::string own_path() {
  std::string program = running_program();
  const std::optional<std::string> listed = find_on_path("argvet");
  return listed && real_workspace()->real_path(*listed) == program ? *listed : program;
}

}  // namespace argvet
