#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/inspection.hpp"
#include "hosts/common/payload.hpp"
#include "hosts/known_hosts.hpp"

namespace argvet {
namespace droid {

constexpr Tool kTools[] = {
    {"Execute", ToolKind::shell, "command"},  {"Read", ToolKind::read, "file_path"},
    {"Create", ToolKind::write, "file_path"}, {"Edit|MultiEdit", ToolKind::edit, "file_path"},
    {"ApplyPatch", ToolKind::patch, "input"},
};

constexpr std::string_view kHarmlessTools =
    "LS|Glob|Grep|WebSearch|FetchUrl|TodoWrite|Task|TaskOutput|TaskStop|ToolSearch|Skill|AskUser";

/// A call that fails gets no event.
constexpr HookRegistration::Event kEvents[] = {{"PreToolUse"}, {"PostToolUse"},  {"UserPromptSubmit"},
                                               {"Stop"},       {"SubagentStop"}, {"SessionEnd"}};

bool recognize(const PayloadFields& fields) {
  return fields.first_of("tool_name") == "Execute" ||
         contains(fields.first_of("transcript_path"), "/.factory/sessions/");
}

/// A subagent has a session of its own, and the first line of its transcript names the one that started it.
void locate(Payload& payload, Workspace& workspace) {
  if (!payload.transcript.starts_with('/')) return;
  const std::string start = workspace.read_file(payload.transcript, 16 << 10).value_or("");
  const PayloadFields first_line(*Split(start, '\n'));
  const std::string_view caller = first_line.first_of("callingSessionId");
  if (caller.empty()) return;
  payload.subagent = std::exchange(payload.conversation, caller);
  if (payload.event == Payload::Event::prompt) payload.event = Payload::Event::other;
  if (payload.event == Payload::Event::turn_end) payload.event = Payload::Event::subagent_end;
}

void inspect(Inspection& hook) {
  const std::vector<std::string> settings = hook.files("settings.json", ".factory/settings.json");
  hook.check_switch(settings, "/hooksDisabled", true);
  hook.check_switch(settings, "/hooks/hooksDisabled", true);
  hook.check_switch(hook.files("hooks.json", ".factory/hooks.json"), "/hooksDisabled", true);
}

}  // namespace droid

constinit const Host kDroid{
    .name = "droid",
    .title = "Droid",
    .programs = "droid",
    .payload = {.recognize = droid::recognize,
                .before_events = "PreToolUse",
                .after_events = "PostToolUse",
                .background = "tool_input.fireAndForget",
                .names_only_parent = true,
                .locate = droid::locate},
    // With its permissions bypassed, it runs a call that a hook asks about.
    .replies = {.deny = kPreToolUseDeny, .warn = kSystemMessage, .warns_after = true},
    .notices = {.agent_events = "PostToolUse|UserPromptSubmit", .person_events = "PreToolUse|PostToolUse|Stop"},
    .tools = droid::kTools,
    .harmless_tools = droid::kHarmlessTools,
    .files = {.folder = ".factory",
              .settings = "hooks.json|settings.json",
              .project_settings = ".factory/hooks.json|.factory/settings.json",
              .credentials = "auth.v2.key",
              .configuration_names = ".factory"},
    .folder_variable = "FACTORY_HOME_OVERRIDE",
    .variable_names_parent = true,
    .registration = {.file = "hooks.json",
                     .project_files = ".factory/hooks.json",
                     .events_at = "",
                     .hides_hooks_of = "settings.json",
                     .events = droid::kEvents,
                     .entry = R"({"type":"command","command":"","timeout":10})",
                     .sample = R"({"hook_event_name":"PreToolUse","tool_name":"Execute","tool_input":{"command":@}})"},
    .inspect = droid::inspect,
    .sessions = {.folder = "sessions", .files = "*.jsonl"},
};

}  // namespace argvet
