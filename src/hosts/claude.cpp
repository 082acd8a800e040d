#include "base/json/lookup.hpp"
#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/inspection.hpp"
#include "hosts/common/marketplace.hpp"
#include "hosts/common/transcript.hpp"
#include "hosts/common/user_shell.hpp"
#include "hosts/known_hosts.hpp"

namespace argvet {
namespace claude {

constexpr Tool kTools[] = {
    {"Bash", ToolKind::shell, "command"},
    // A monitor can also watch a socket.
    {.names = "Monitor", .kind = ToolKind::shell, .argument = "command", .optional = true, .in_background = true},
    {"PowerShell", ToolKind::powershell, "command"},
    {"Read", ToolKind::read, "file_path"},
    {"Write", ToolKind::write, "file_path"},
    {"Edit|MultiEdit", ToolKind::edit, "file_path"},
    {"NotebookEdit", ToolKind::edit, "notebook_path"},
};

/// A subagent's calls, and those of a skill or a workflow, reach the hook themselves.
constexpr std::string_view kHarmlessTools =
    "Glob|Grep|LS|LSP|WebFetch|WebSearch|ToolSearch|TodoWrite|TaskCreate|TaskGet|TaskList|TaskUpdate|TaskOutput|"
    "TaskStop|"
    "BashOutput|KillShell|Agent|Task|ListAgents|SendMessage|Skill|Workflow|AskUserQuestion|EnterPlanMode|ExitPlanMode|"
    "ReportFindings|ScheduleWakeup|CronList|ListMcpResourcesTool|ReadMcpResourceTool|StructuredOutput";

constexpr HookRegistration::Event kEvents[] = {{"PreToolUse"},       {"PostToolUse"}, {"PostToolUseFailure"},
                                               {"UserPromptSubmit"}, {"Stop"},        {"SubagentStop"},
                                               {"SessionEnd"}};

constexpr Form kAsk{R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask",)"
                    R"("permissionDecisionReason":@,"additionalContext":%}})"};

constexpr std::string_view kProjectSettings = ".claude/settings.json|.claude/settings.local.json";

bool recognize(const PayloadFields& fields) { return !fields.first_of("hook_event_name").empty(); }

ShellKind shell() { return shell_in("CLAUDE_CODE_SHELL").value_or(shell_in("SHELL").value_or(kSystemShell)); }

void inspect(Inspection& hook) {
  hook.check_switch(hook.files("settings.json", kProjectSettings), "/disableAllHooks", true);
}

std::string copy_of(const HostSettings& settings, const std::string& id) {
  const Json::json_pointer place = Json::json_pointer("/plugins") / id / 0;
  return text_member(
      settings.setting_in(settings.user_file("plugins/installed_plugins.json"), place.to_string().c_str()),
      "installPath");
}

std::vector<InstalledPlugin> plugins(const HostSettings& settings) {
  return plugins_listed_in(settings, settings.files("settings.json", kProjectSettings), copy_of);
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
                .prompt_events = "UserPromptSubmit",
                .end_events = "Stop|StopFailure|SessionEnd",
                .bypass_modes = "bypassPermissions",
                .background = "tool_response.backgroundTaskId|tool_input.run_in_background"},
    .replies = {.deny = kPreToolUseDeny,
                .ask = claude::kAsk,
                .warn = kPreToolUseWarn,
                .takes_rewritten_command = true,
                .shell_prefix = "! "},
    .notices = {.agent_events = "PreToolUse|PostToolUse|PostToolUseFailure|UserPromptSubmit",
                .person_events = "PreToolUse|PostToolUse|PostToolUseFailure|UserPromptSubmit|Stop"},
    .tools = claude::kTools,
    .harmless_tools = claude::kHarmlessTools,
    .shell = claude::shell,
    .files = {.folder = ".claude",
              .settings = "settings.json|settings.local.json|plugins/installed_plugins.json|plugins/cache/argvet",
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
    .plugins = claude::plugins,
    .transcripts = {.folders = "projects",
                    .files = "*.jsonl",
                    .marks = "command",
                    .reader = make_reader<claude::Reader>},
    .approving = {.reply = {R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow",)"
                            R"("permissionDecisionReason":@}})"},
                  .prompting_modes = "default|acceptEdits",
                  .planning_modes = "plan",
                  .project_variable = "CLAUDE_PROJECT_DIR",
                  .managed_settings = "remote-settings.json|/etc/claude-code/managed-settings.json|"
                                      "/etc/claude-code/managed-settings.d/*.json|"
                                      "/Library/Application Support/ClaudeCode/managed-settings.json|"
                                      "/Library/Application Support/ClaudeCode/managed-settings.d/*.json"},
};

}  // namespace argvet
