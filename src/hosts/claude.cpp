#include "base/json/lookup.hpp"
#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/inspection.hpp"
#include "hosts/common/transcript.hpp"
#include "hosts/common/user_shell.hpp"
#include "hosts/known_hosts.hpp"

namespace argvet {
namespace claude {

constexpr Tool kTools[] = {
    {"Bash", ToolKind::shell, "command"},
    // A monitor can also watch a socket.
    {.names = "Monitor", .kind = ToolKind::shell, .argument = "command", .optional = true},
    {"PowerShell", ToolKind::powershell, "command"},
    {"Read", ToolKind::read, "file_path"},
    {"Write", ToolKind::write, "file_path"},
    {"Edit|MultiEdit", ToolKind::edit, "file_path"},
    {"NotebookEdit", ToolKind::edit, "notebook_path"},
};

/// The last tool is VS Code's, which borrows the hook.
constexpr std::string_view kMatcher = "Bash|Monitor|PowerShell|Read|Write|Edit|MultiEdit|NotebookEdit|run_in_terminal";
constexpr HookRegistration::Event kEvents[] = {
    {"PreToolUse", kMatcher}, {"PostToolUse", kMatcher}, {"PostToolUseFailure", kMatcher}};

constexpr Form kAsk{R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask",)"
                    R"("permissionDecisionReason":@,"additionalContext":%}})"};

constexpr std::string_view kProjectSettings = ".claude/settings.json|.claude/settings.local.json";

bool recognize(const PayloadFields& fields) { return !fields.first_of("hook_event_name").empty(); }

ShellKind shell() { return shell_in("CLAUDE_CODE_SHELL").value_or(shell_in("SHELL").value_or(kSystemShell)); }

void inspect(Inspection& hook) {
  hook.check_switch(hook.files("settings.json", kProjectSettings), "/disableAllHooks", true);
}

class Reader : public TranscriptReader {
 public:
  void read(const TranscriptLine& line) override {
    if (text_at(line.json, {"type"}) != "assistant") return;
    for (const ForeignJson& block : list_at(line.json, {"message", "content"})) {
      if (text_at(block, {"type"}) != "tool_use" || !is_one_of(text_at(block, {"name"}), "Bash|Monitor")) continue;
      line.add(text_at(block, {"input", "command"}), text_at(block, {"id"}), text_at(line.json, {"cwd"}));
    }
  }
};

}  // namespace claude

constinit const Host kClaude{
    .name = "claude",
    .title = "Claude Code",
    .programs = "claude",
    .payload = {.recognize = claude::recognize,
                .before_events = "PreToolUse",
                .after_events = "PostToolUse|PostToolUseFailure",
                .bypass_modes = "bypassPermissions"},
    .replies = {.deny = kPreToolUseDeny,
                .ask = claude::kAsk,
                .warn = kPreToolUseWarn,
                .takes_rewritten_command = true,
                .shell_prefix = "! "},
    .tools = claude::kTools,
    .shell = claude::shell,
    .files = {.folder = ".claude",
              .settings = "settings.json|settings.local.json",
              .project_settings = claude::kProjectSettings,
              .credentials = ".credentials.json",
              .configuration_names = ".claude|.mcp.json",
              .configuration_paths = ".claude.json|/Library/Application Support/ClaudeCode",
              .worktrees = ".claude/worktrees"},
    .folder_variable = "CLAUDE_CONFIG_DIR",
    .registration = {.file = "settings.json",
                     .project_files = claude::kProjectSettings,
                     .events = claude::kEvents,
                     .entry = R"({"type":"command","command":"","timeout":10})",
                     .fail_closed = R"({"onFailure":"block"})",
                     .sample = R"({"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":@}})"},
    .inspect = claude::inspect,
    .transcripts = {.folders = "projects",
                    .files = "*.jsonl",
                    .marks = "command",
                    .reader = make_reader<claude::Reader>},
};

}  // namespace argvet
