#include "hosts/common/fields.hpp"
#include "hosts/common/payload.hpp"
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

/// The shell has events of its own. The names come first in case a build takes no regular expression.
constexpr std::string_view kOtherTools = "Read|Write|Delete|^(?!Shell$).+";
constexpr HookRegistration::Event kEvents[] = {{"beforeShellExecution"},
                                               {"preToolUse", kOtherTools},
                                               {"postToolUse"},
                                               {"postToolUseFailure"},
                                               {"beforeSubmitPrompt"},
                                               {"stop"},
                                               {"sessionEnd"}};

bool recognize(const PayloadFields& fields) {
  return fields.has("cursor_version") || fields.first_of("hook_event_name") == "beforeShellExecution";
}

/// `beforeShellExecution` has no id for the call, so the event after it must not have one either.
void refine(Payload& payload, const PayloadFields& /*fields*/) {
  if (payload.tool == ToolKind::shell && payload.lender.empty()) payload.call.clear();
}

Reply write_notice(const Notice& notice) { return Form{R"({"additional_context":@})"}.with(notice.for_agent); }

}  // namespace cursor

constinit const Host kCursor{
    .name = "cursor",
    .title = "Cursor",
    .programs = "cursor|cursor-agent",
    .payload = {.recognize = cursor::recognize,
                .before_events = "beforeShellExecution|preToolUse",
                .after_events = "postToolUse|postToolUseFailure|afterShellExecution",
                .prompt_events = "beforeSubmitPrompt",
                .end_events = "stop|sessionEnd",
                .conversation = "conversation_id",
                .turn = "generation_id",
                .cwd = "cwd|workspace_roots.",
                .call_directory = "tool_input.working_directory",
                .refine = cursor::refine},
    // Some builds take an empty answer for invalid JSON, and block.
    .replies = {.pass = {"{}"},
                .deny = {.json = R"({"permission":"deny","user_message":@,"agent_message":@})",
                         .on_standard_error = true,
                         .status = 2},
                .warn = {.json = "{}", .on_standard_error = true}},
    .notices = {.agent_events = "postToolUse", .write = cursor::write_notice},
    .tools = cursor::kTools,
    .harmless_tools = "Grep|Glob|List|LS|SemanticSearch|ReadLints|WebSearch|WebFetch|Fetch|Task|TodoWrite|AskQuestion",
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
