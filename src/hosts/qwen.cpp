#include <algorithm>

#include "base/json/lookup.hpp"
#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/inspection.hpp"
#include "hosts/common/payload.hpp"
#include "hosts/common/transcript.hpp"
#include "hosts/known_hosts.hpp"
#include "hosts/qwen_worktree.hpp"

namespace argvet {
namespace qwen {

constexpr std::string_view kShellTools = "run_shell_command|monitor";

constexpr Tool kTools[] = {
    {"run_shell_command", ToolKind::shell, "command"},
    {.names = "monitor", .kind = ToolKind::shell, .argument = "command", .optional = true, .in_background = true},
    {"read_file", ToolKind::read, "file_path|absolute_path"},
    {"write_file", ToolKind::write, "file_path"},
    {"edit", ToolKind::edit, "file_path"},
    {"notebook_edit", ToolKind::edit, "notebook_path"},
};

constexpr std::string_view kHarmlessTools =
    "glob|grep_search|list_directory|lsp|web_fetch|web_search|todo_write|agent|task|list_agents|send_message|task_stop|"
    "skill|tool_search|get_goal|update_goal|ask_user_question|enter_plan_mode|exit_plan_mode";

constexpr HookRegistration::Event kEvents[] = {{"PreToolUse"},       {"PostToolUse"}, {"PostToolUseFailure"},
                                               {"UserPromptSubmit"}, {"Stop"},        {"SubagentStop"},
                                               {"SessionEnd"}};

/// It has Claude Code's events and Gemini CLI's tools.
bool recognize(const PayloadFields& fields) {
  if (contains(fields.first_of("prompt_id"), "########")) return true;
  return is_one_of(fields.first_of("hook_event_name"), "PreToolUse|PostToolUse|PostToolUseFailure|PermissionRequest") &&
         std::ranges::any_of(kTools, [&](const Tool& tool) { return fields.first_of("tool_name") == tool.names; });
}

/// The prompt's event also follows each tool's result.
void refine(Payload& payload, const PayloadFields& fields) {
  if (payload.event != Payload::Event::prompt) return;
  payload.prompt = fields.first_of("submitted_prompt");
  if (payload.prompt.empty()) payload.event = Payload::Event::other;
}

/// A subagent's payloads name the main agent's folder, even if it works in a worktree.
void locate(Payload& payload, Workspace& workspace) {
  if (payload.subagent.empty() || payload.call_cwd.starts_with('/')) return;
  if (!payload.transcript.starts_with('/') || !payload.conversation_cwd.starts_with('/')) return;
  if (std::optional<std::string> folder = subagent_folder(payload, payload.conversation_cwd, workspace)) {
    payload.set_conversation_cwd(*std::move(folder));
  } else {
    // Its file tools take only absolute paths.
    payload.cwd_is_wrong = !payload.is_file_tool();
  }
}

void inspect(Inspection& hook) {
  hook.check_switch(hook.files("settings.json", ".qwen/settings.json"), "/disableAllHooks", true);
}

class Reader : public TranscriptReader {
 public:
  void read(const TranscriptLine& line) override {
    if (text_at(line.json, {"type"}) != "assistant") return;
    for (const ForeignJson& part : list_at(line.json, {"message", "parts"})) {
      const ForeignJson* call = value_at(part, {"functionCall"});
      if (call == nullptr || !is_one_of(text_at(*call, {"name"}), kShellTools)) continue;
      line.add(text_at(*call, {"args", "command"}), text_at(*call, {"id"}), text_at(line.json, {"cwd"}),
               text_at(*call, {"args", "directory"}));
    }
  }
};

}  // namespace qwen

constinit const Host kQwen{
    .name = "qwen",
    .title = "Qwen Code",
    .programs = "qwen",
    .payload = {.recognize = qwen::recognize,
                .before_events = "PreToolUse",
                .after_events = "PostToolUse|PostToolUseFailure",
                .call_directory = "tool_input.directory",
                .bypass_modes = "yolo",
                .background = "tool_input.is_background",
                .refine = qwen::refine,
                .locate = qwen::locate},
    .replies = {.deny = kPreToolUseDeny, .ask = kPreToolUseAsk, .warn = kSystemMessage, .warns_after = true},
    .notices = {.agent_events = "PostToolUse|PostToolUseFailure|UserPromptSubmit", .person_events = "Stop"},
    .tools = qwen::kTools,
    .harmless_tools = qwen::kHarmlessTools,
    .files = {.folder = ".qwen",
              .settings = "settings.json",
              .project_settings = ".qwen/settings.json",
              .credentials = "oauth_creds.json",
              .configuration_names = ".qwen"},
    .folder_variable = "QWEN_HOME",
    .registration =
        {.file = "settings.json",
         .project_files = ".qwen/settings.json",
         .events = qwen::kEvents,
         // Old releases know only milliseconds, and new ones read a number this large that way too.
         .entry = R"({"type":"command","command":"","timeout":10000})",
         .sample = R"({"hook_event_name":"PreToolUse","tool_name":"run_shell_command","tool_input":{"command":@}})"},
    .inspect = qwen::inspect,
    .transcripts = {.folders = "projects",
                    .variable = "QWEN_RUNTIME_DIR",
                    .files = "*/chats/*.jsonl",
                    .marks = "command",
                    .reader = make_reader<qwen::Reader>},
};

}  // namespace argvet
