#include "hosts/common/fields.hpp"
#include "hosts/known_hosts.hpp"

namespace argvet {
namespace cursor {

constexpr Tool kTools[] = {
    {"Shell", ToolKind::shell, "command"},
    {"Read", ToolKind::read, "file_path|path"},
    // Every change to a file comes under this name, however small.
    {"Write", ToolKind::edit, "file_path|path"},
    {"Delete", ToolKind::remove, "file_path|path"},
};

constexpr HookRegistration::Event kEvents[] = {{"beforeShellExecution", ""}, {"preToolUse", "Read|Write|Delete"}};

bool recognize(const PayloadFields& fields) {
  return fields.has("cursor_version") || fields.first_of("hook_event_name") == "beforeShellExecution";
}

}  // namespace cursor

constinit const Host kCursor{
    .name = "cursor",
    .title = "Cursor",
    .programs = "cursor|cursor-agent",
    .payload = {.recognize = cursor::recognize,
                .before_events = "beforeShellExecution|preToolUse",
                .conversation = "conversation_id",
                .cwd = "cwd|workspace_roots.",
                .call_directory = "tool_input.working_directory"},
    // Some builds take an empty answer for invalid JSON, and block.
    .replies = {.pass = {"{}"},
                .deny = {.json = R"({"permission":"deny","user_message":@,"agent_message":@})",
                         .on_standard_error = true,
                         .status = 2},
                .warn = {.json = "{}", .on_standard_error = true}},
    .tools = cursor::kTools,
    // It would lose Claude Code's "ask".
    .borrowing = {.lenders = "claude", .recognize = cursor::recognize},
    .files = {.folder = ".cursor",
              .settings = "hooks.json",
              .project_settings = ".cursor/hooks.json",
              .configuration_names = ".cursor"},
    .registration = {.file = "hooks.json",
                     .project_files = ".cursor/hooks.json",
                     .layout = HookRegistration::Layout::list,
                     .events = cursor::kEvents,
                     .entry = R"({"command":"","timeout":10})",
                     .fail_closed = R"({"failClosed":true})",
                     .sample = R"({"hook_event_name":"beforeShellExecution","command":@})",
                     .project_trust_step = "Cursor runs a project's hooks only in a workspace that you trust."},
};

}  // namespace argvet
