#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/known_hosts.hpp"
#include "hosts/pi_extension.hpp"

// Pi has no command hooks, so the payload and the replies are those of pi_extension.js.
namespace argvet {
namespace pi {

constexpr Tool kTools[] = {
    {"bash", ToolKind::shell, "command"}, {"powershell", ToolKind::powershell, "command"},
    {"read", ToolKind::read, "path"},     {"write", ToolKind::write, "path"},
    {"edit", ToolKind::edit, "path"},
};

constexpr std::string_view kEvents = "session_start|input|tool_call|tool_result|agent_settled|session_shutdown";

bool recognize(const PayloadFields& fields) { return is_one_of(fields.first_of("hook_event_name"), kEvents); }

Reply write_notice(const Notice& notice) {
  return Form{R"({"decision":"warn","reason":@,"message":%})"}.with(notice.for_agent, notice.for_person);
}

}  // namespace pi

constinit const Host kPi{
    .name = "pi",
    .title = "Pi",
    .programs = "pi",
    .payload = {.recognize = pi::recognize,
                .before_events = "tool_call",
                .after_events = "tool_result",
                .prompt_events = "input",
                .end_events = "agent_settled|session_shutdown"},
    .replies = {.deny = kDecisionDeny,
                .ask = {R"({"decision":"ask","reason":@,"advice":%})"},
                .warn = {R"({"decision":"warn","reason":@,"message":@})"},
                .shell_prefix = "!"},
    .notices = {.agent_events = "tool_call|tool_result",
                .person_events = "tool_call|tool_result|input|agent_settled",
                .write = pi::write_notice},
    .tools = pi::kTools,
    .harmless_tools = "grep|find|ls",
    .files = {.folder = ".pi/agent",
              .settings = "extensions/argvet.js|settings.json",
              .project_settings = ".pi/extensions/argvet.js|.pi/settings.json",
              .credentials = "auth.json",
              .configuration_names = ".pi"},
    .folder_variable = "PI_CODING_AGENT_DIR",
    .registration = {.file = "extensions/argvet.js",
                     .project_files = ".pi/extensions/argvet.js",
                     .layout = HookRegistration::Layout::plugin,
                     .entry = kPiExtension,
                     .fail_closed = R"({"failClosed":true})",
                     .sample = R"({"hook_event_name":"tool_call","tool_name":"bash","tool_input":{"command":@}})",
                     .project_trust_step = "Pi loads a project's extensions only once you trust the project."},
    .sessions = {.folder = "sessions", .files = "*.jsonl"},
};

}  // namespace argvet
