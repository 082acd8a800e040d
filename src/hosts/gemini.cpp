#include <algorithm>
#include <iterator>
#include <map>

#include "base/json/lookup.hpp"
#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/inspection.hpp"
#include "hosts/common/transcript.hpp"
#include "hosts/known_hosts.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace gemini {

constexpr Tool kTools[] = {
    {"run_shell_command", ToolKind::shell, "command"},
    {"read_file", ToolKind::read, "file_path|absolute_path"},
    {"read_many_files", ToolKind::read, "include.|paths."},
    {"write_file", ToolKind::write, "file_path"},
    {"replace", ToolKind::edit, "file_path"},
};

constexpr std::string_view kHarmlessTools =
    "list_directory|glob|grep_search|search_file_content|web_fetch|google_web_search|write_todos|update_topic|ask_user|"
    "invoke_agent|complete_task|activate_skill|enter_plan_mode|exit_plan_mode|list_background_processes|"
    "read_background_output|get_internal_docs";

constexpr HookRegistration::Event kEvents[] = {
    {"BeforeTool"}, {"AfterTool"}, {"BeforeAgent"}, {"AfterAgent"}, {"SessionEnd"}};

bool recognize(const PayloadFields& fields) {
  return is_one_of(fields.first_of("hook_event_name"), "BeforeTool|AfterTool|BeforeAgent|AfterAgent");
}

void inspect(Inspection& hook) {
  const std::vector<std::string> settings = hook.files("settings.json", ".gemini/settings.json");
  hook.check_switch(settings, "/hooksConfig/enabled", false);
  const Json name = hook.entry.fields.value("name", Json(hook.entry.command));
  for (const std::string& path : settings) {
    const Json disabled = hook.setting_in(path, "/hooksConfig/disabled");
    if (std::find(disabled.begin(), disabled.end(), name) != disabled.end()) {
      hook.report("disabled", {"\"hooksConfig/disabled\" in ", path, " lists the hook."});
    }
  }
  const Json levels = hook.setting_in(hook.user_file("trustedFolders.json"), "");
  for (std::string_view folder = hook.environment.cwd; folder != "/"; folder = parent_of(folder)) {
    if (!levels.contains(folder)) continue;
    if (levels[folder] == "DO_NOT_TRUST") {
      hook.report("untrusted", {folder, " is marked as not trusted. ", kGemini.registration.trust_step});
    }
    break;
  }
}

/// A message is written again as its status changes, so calls are held back and the last form of each counts.
class Reader : public TranscriptReader {
 public:
  Reader(std::string path, Workspace& workspace) : path_(std::move(path)), workspace_(workspace) {}

  void read(const TranscriptLine& line) override {
    if (text_at(line.json, {"type"}) != "gemini") return;
    const TranscriptLine held{line.json, line.number, calls_};
    for (const ForeignJson& call : list_at(line.json, {"toolCalls"})) {
      const std::string_view command = text_at(call, {"args", "command"});
      if (text_at(call, {"name"}) != "run_shell_command" || command.empty()) continue;
      if (calls_.empty()) cwd_ = project();
      const std::string_view id = text_at(call, {"id"});
      const auto [known, is_new] = index_by_id_.emplace(id, calls_.size());
      held.add(command, id, cwd_, text_at(call, {"args", "dir_path"}));
      if (is_new || id.empty()) continue;
      calls_[known->second] = std::move(calls_.back());
      calls_.pop_back();
    }
  }

  void finish(std::vector<ShellCall>& calls) override { std::ranges::move(calls_, std::back_inserter(calls)); }

 private:
  /// A file beside `chats` names it.
  std::string project() const {
    const std::string file = path_.substr(0, path_.rfind("/chats/")) + "/.project_root";
    return std::string(trim(workspace_.read_file(file, 4096).value_or("")));
  }

  std::string path_;
  Workspace& workspace_;
  std::string cwd_;
  std::vector<ShellCall> calls_;
  std::map<std::string, std::size_t> index_by_id_;
};

std::unique_ptr<TranscriptReader> reader(const std::string& path, Workspace& workspace) {
  return std::make_unique<Reader>(path, workspace);
}

}  // namespace gemini

constinit const Host kGemini{
    .name = "gemini",
    .title = "Gemini CLI",
    .programs = "gemini",
    .payload = {.recognize = gemini::recognize,
                .before_events = "BeforeTool",
                .after_events = "AfterTool",
                .prompt_events = "BeforeAgent",
                .end_events = "AfterAgent",
                .call_directory = "tool_input.dir_path",
                .background = "tool_input.is_background"},
    .replies = {.deny = kDecisionDeny, .warn = kSystemMessage, .warns_after = true},
    .notices = {.agent_events = "AfterTool|BeforeAgent",
                .person_events = "BeforeTool|AfterTool|BeforeAgent|AfterAgent"},
    .tools = gemini::kTools,
    .harmless_tools = gemini::kHarmlessTools,
    .files = {.folder = ".gemini",
              .settings = "settings.json",
              .project_settings = ".gemini/settings.json",
              .credentials = "oauth_creds.json",
              .configuration_names = ".gemini"},
    .folder_variable = "GEMINI_CLI_HOME",
    .variable_names_parent = true,
    .registration =
        {.file = "settings.json",
         .project_files = ".gemini/settings.json",
         .events = gemini::kEvents,
         .entry = R"({"type":"command","command":"","timeout":10000})",
         .fail_closed = "{}",
         .sample = R"({"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":@}})",
         .trust_step = "Gemini CLI runs no hooks in a folder that you do not trust."},
    .inspect = gemini::inspect,
    .transcripts = {.folders = "tmp", .files = "*/chats/*.jsonl", .marks = "command", .reader = gemini::reader},
};

}  // namespace argvet
