#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/payload.hpp"
#include "hosts/known_hosts.hpp"

namespace argvet {
namespace kimi {

constexpr Tool kTools[] = {
    {"Bash", ToolKind::shell, "command"},
    {"Read|ReadMediaFile", ToolKind::read, "path"},
    {"Write", ToolKind::write, "path"},
    {"Edit", ToolKind::edit, "path"},
};

constexpr std::string_view kHarmlessTools =
    "Glob|Grep|FetchURL|WebSearch|TodoList|Agent|AgentSwarm|Skill|AskUserQuestion|EnterPlanMode|ExitPlanMode|TaskList|"
    "TaskOutput|TaskStop|WaitFor|CreateGoal|GetGoal|UpdateGoal|SetGoalBudget|CronCreate|CronDelete|CronList";

constexpr HookRegistration::Event kEvents[] = {
    {"PreToolUse"}, {"PostToolUse"},   {"PostToolUseFailure"}, {"UserPromptSubmit"}, {"Stop"},
    {"Interrupt"},  {"SubagentStart"}, {"SubagentStop"},       {"SessionStart"},     {"SessionEnd"}};

bool recognize(const PayloadFields& fields) { return fields.first_of("client_type").starts_with("kimi"); }

void refine(Payload& payload, const PayloadFields& fields) {
  if (payload.tool == ToolKind::write && fields.first_of("tool_input.mode") == "append") payload.tool = ToolKind::edit;
  // A command that takes too long is moved to the background.
  const std::string_view output = fields.first_of("tool_output");
  payload.in_background =
      payload.tool == ToolKind::shell && output.starts_with("task_id: ") && contains(output, "\nstatus: running");
  if (payload.event != Payload::Event::prompt) return;
  for (const std::string& part : fields.all("prompt..text")) payload.prompt += part + '\n';
}

Reply write_notice(const Notice& notice) { return Form{R"({"message":@})"}.with(notice.joined()); }

}  // namespace kimi

constinit const Host kKimi{
    .name = "kimi",
    .title = "Kimi Code",
    .programs = "kimi",
    .payload = {.recognize = kimi::recognize,
                .before_events = "PreToolUse",
                .after_events = "PostToolUse|PostToolUseFailure",
                .end_events = "Interrupt",
                .call = "tool_call_id",
                .call_directory = "tool_input.cwd",
                .subagent_stops_as_main = true,
                .refine = kimi::refine},
    // It takes nothing but a denial from a tool's events.
    .replies = {.deny = kPreToolUseDeny, .warn = {.on_standard_error = true}},
    .notices = {.agent_events = "UserPromptSubmit", .person_events = "UserPromptSubmit", .write = kimi::write_notice},
    .tools = kimi::kTools,
    .harmless_tools = kimi::kHarmlessTools,
    .files = {.folder = ".kimi-code", .settings = "config.toml", .configuration_names = ".kimi-code"},
    .folder_variable = "KIMI_CODE_HOME",
    .registration = {.file = "config.toml",
                     .layout = HookRegistration::Layout::toml,
                     .events = kimi::kEvents,
                     .entry = R"({"command":"","timeout":10})",
                     .sample = R"({"hook_event_name":"PreToolUse","client_type":"kimi_code_cli","tool_name":"Bash",)"
                               R"("tool_input":{"command":@}})"},
    .sessions = {.folder = "sessions", .files = "*.jsonl"},
};

}  // namespace argvet
