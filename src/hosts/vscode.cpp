#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/known_hosts.hpp"

// VS Code's agent has no registration of its own. It runs other hosts' hooks, whatever their matchers.
namespace argvet {
namespace vscode {

constexpr Tool kTools[] = {
    {"run_in_terminal", ToolKind::shell, "command"},
    {"read_file", ToolKind::read, "filePath"},
    {"create_file", ToolKind::write, "filePath"},
    {"replace_string_in_file|insert_edit_into_file|edit_notebook_file", ToolKind::edit, "filePath"},
    {"multi_replace_string_in_file", ToolKind::edit, "replacements..filePath"},
    {"apply_patch", ToolKind::patch, "input"},
};

/// Other hosts have tools of the same names, but with other arguments.
bool recognize(const PayloadFields& fields) {
  if (!is_one_of(fields.first_of("hook_event_name|hookEventName"), "PreToolUse|PostToolUse")) return false;
  for (const Tool& tool : kTools) {
    if (is_one_of(fields.first_of("tool_name"), tool.names)) return fields.has(concat({"tool_input.", tool.argument}));
  }
  return false;
}

}  // namespace vscode

constinit const Host kVsCode{
    .name = "vscode",
    .title = "VS Code",
    .payload = {.recognize = vscode::recognize,
                .before_events = "PreToolUse",
                .event = "hook_event_name|hookEventName",
                .conversation = "session_id|sessionId",
                .background = "tool_input.isBackground"},
    .replies = {.deny = kPreToolUseDeny, .ask = kPreToolUseAsk, .warn = kPreToolUseWarn},
    .notices = {.agent_events = "PreToolUse|PostToolUse", .person_events = "PreToolUse|PostToolUse"},
    .tools = vscode::kTools,
    .harmless_tools =
        "file_search|grep_search|semantic_search|list_dir|list_code_usages|get_errors|get_changed_files|"
        "get_terminal_output|fetch_webpage|manage_todo_list|runSubagent",
    .borrowing = {.lenders = "claude|copilot", .recognize = vscode::recognize},
};

}  // namespace argvet
