#include "base/json/lookup.hpp"
#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/inspection.hpp"
#include "hosts/common/marketplace.hpp"
#include "hosts/common/payload.hpp"
#include "hosts/common/transcript.hpp"
#include "hosts/known_hosts.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace copilot {

/// A hook that it borrows from Claude Code gets the names with a capital letter.
constexpr Tool kTools[] = {
    {"bash", ToolKind::shell, "command"},  {"powershell", ToolKind::powershell, "command"},
    {"view|Read", ToolKind::read, "path"}, {"create|Write", ToolKind::write, "path"},
    {"edit|Edit", ToolKind::edit, "path"}, {"apply_patch|Edit", ToolKind::patch, "input|patch"},
};

constexpr std::string_view kHarmlessTools =
    "grep|rg|glob|web_fetch|web_search|task|read_agent|write_agent|list_agents|read_bash|list_bash|stop_bash|skill|sql|"
    "session_store_sql|report_intent|update_todo|ask_user|task_complete|fetch_copilot_cli_documentation";

/// A subagent fires `agentStop` too.
constexpr HookRegistration::Event kEvents[] = {{"preToolUse"},          {"postToolUse"}, {"postToolUseFailure"},
                                               {"userPromptSubmitted"}, {"agentStop"},   {"sessionEnd"}};

bool recognize(const PayloadFields& fields) {
  return fields.has("toolName") ||
         (fields.has("sessionId") && fields.first_of("hook_event_name|hookEventName").empty());
}

std::string_view unnamed_event(const PayloadFields& fields) {
  if (fields.has("toolResult.resultType")) return "postToolUse";
  if (fields.has("toolName")) return fields.has("error") ? "postToolUseFailure" : "preToolUse";
  if (fields.has("prompt")) return "userPromptSubmitted";
  if (fields.has("stopReason")) return "agentStop";
  if (fields.has("reason")) return "sessionEnd";
  return fields.has("source") ? "sessionStart" : "preToolUse";
}

/// A shell's result ends with a line such as "<command started in background with shellId: 1>".
void refine(Payload& payload, const PayloadFields& fields) {
  const std::string_view result = trim(fields.first_of("toolResult.textResultForLlm|tool_result.text_result_for_llm"));
  const std::string_view last = result.substr(result.rfind('\n') + 1);
  payload.in_background = payload.tool == ToolKind::shell && last.starts_with("<command ") &&
                          (contains(last, "background") || contains(last, "still running"));
}

Reply write_notice(const Notice& notice) {
  Reply reply;
  if (!notice.for_person.empty()) reply = Form{R"({"type":"progress","message":@})"}.with(notice.for_person);
  reply.out += Form{notice.for_agent.empty() ? "{}" : R"({"additionalContext":@})"}.with(notice.for_agent).out;
  return reply;
}

bool recognize_borrowed(const PayloadFields& fields) {
  return fields.has("timestamp") && (!fields.has("transcript_path") || fields.has("stop_reason"));
}

bool trusts_project(const Inspection& hook) {
  for (const Json& folder : hook.setting_in(hook.user_file("config.json"), "/trustedFolders")) {
    if (folder.is_string() && is_within(hook.project_root, normal_path("/", folder.get<std::string>()))) return true;
  }
  return false;
}

void inspect(Inspection& hook) {
  hook.check_switch(
      hook.files("config.json|settings.json", ".github/copilot/settings.json|.github/copilot/settings.local.json"),
      "/disableAllHooks", true);
  hook.check_switch({hook.file.path}, "/disableAllHooks", true);
  if (hook.file.in_project && !trusts_project(hook))
    hook.report("untrusted", {kCopilot.registration.project_trust_step});
}

std::string copy_of(const HostSettings& settings, const std::string& id) {
  return plugin_below(settings.user_file("installed-plugins"), id);
}

std::vector<InstalledPlugin> plugins(const HostSettings& settings) {
  return plugins_listed_in(settings, settings.files("settings.json", ".github/copilot/settings.json"), copy_of);
}

class Reader : public TranscriptReader {
 public:
  void read(const TranscriptLine& line) override {
    const std::string_view type = text_at(line.json, {"type"});
    if (type == "session.start") cwd_ = text_at(line.json, {"data", "context", "cwd"});
    if (type != "tool.execution_start" || text_at(line.json, {"data", "toolName"}) != "bash") return;
    line.add(text_at(line.json, {"data", "arguments", "command"}), text_at(line.json, {"data", "toolCallId"}), cwd_);
  }

 private:
  std::string cwd_;
};

}  // namespace copilot

constinit const Host kCopilot{
    .name = "copilot",
    .title = "Copilot CLI",
    .programs = "copilot",
    .payload = {.recognize = copilot::recognize,
                .before_events = "preToolUse",
                .after_events = "postToolUse|postToolUseFailure",
                .prompt_events = "userPromptSubmitted",
                .end_events = "agentStop|sessionEnd",
                .unnamed_event = copilot::unnamed_event,
                .tool = "toolName",
                .arguments = "toolArgs",
                .conversation = "parentAgentId|parent_agent_id|sessionId",
                .subagent = "agentId",
                .names_only_parent = true,
                .refine = copilot::refine},
    .replies = {.deny = {R"({"permissionDecision":"deny","permissionDecisionReason":@})"},
                .ask = {R"({"permissionDecision":"ask","permissionDecisionReason":@})"},
                .warn = {R"({"type":"progress","message":@})"
                         "\n"
                         R"({"additionalContext":@})"}},
    .notices = {.agent_events = "preToolUse|postToolUse|postToolUseFailure|userPromptSubmitted|"
                                "PreToolUse|PostToolUse|PostToolUseFailure|UserPromptSubmit",
                .person_events = "preToolUse|postToolUse|postToolUseFailure|userPromptSubmitted|agentStop|"
                                 "PreToolUse|PostToolUse|PostToolUseFailure|UserPromptSubmit|Stop",
                .write = copilot::write_notice},
    .tools = copilot::kTools,
    .harmless_tools = copilot::kHarmlessTools,
    .borrowing = {.lenders = "claude", .recognize = copilot::recognize_borrowed, .takes_lenders_replies = true},
    .files = {.folder = ".copilot",
              .settings = "hooks/argvet.json|config.json|settings.json|installed-plugins/argvet",
              .project_settings =
                  ".github/hooks/argvet.json|.github/copilot/settings.json|.github/copilot/settings.local.json",
              .configuration_names = ".copilot|.github/hooks"},
    .folder_variable = "COPILOT_HOME",
    .registration = {.file = "hooks/argvet.json",
                     .project_files = ".github/hooks/argvet.json",
                     .layout = HookRegistration::Layout::list,
                     .events = copilot::kEvents,
                     .entry = R"({"type":"command","bash":"","timeoutSec":10})",
                     .command_key = "bash",
                     .fail_closed = "{}",
                     .sample = R"({"toolName":"bash","toolArgs":{"command":@}})",
                     .project_trust_step = "Copilot CLI skips a project's hooks until you trust the folder."},
    .inspect = copilot::inspect,
    .plugins = copilot::plugins,
    .transcripts = {.folders = "session-state",
                    .files = "*/events.jsonl",
                    .marks = "command|session.start",
                    .reader = make_reader<copilot::Reader>},
};

}  // namespace argvet
