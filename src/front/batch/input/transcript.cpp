#include <algorithm>
#include <cstring>
#include <map>
#include <system_error>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/batch/input/decoder.hpp"
#include "front/batch/input/json_line.hpp"
#include "front/common/io.hpp"
#include "front/common/json_lookup.hpp"
#include "front/common/uri.hpp"

namespace argvet {
namespace {

/// The `command` of `call`: text, or an argv such as ["bash", "-lc", "…"].
std::string command_in(const ForeignJson& call) {
  const std::span<const ForeignJson> argv = list_at(call, {"command"});
  if (argv.empty()) return std::string(text_at(call, {"command"}));
  if (argv.size() == 3 && is_one_of(base_name(text_at(argv[0], {})), "bash|sh|zsh") &&
      is_one_of(text_at(argv[1], {}), "-c|-lc")) {
    return std::string(text_at(argv[2], {}));
  }
  std::string command;
  for (const ForeignJson& word : argv)
    command += concat({command.empty() ? "" : " ", single_quoted(text_at(word, {}))});
  return command;
}

/// The value of `key` in JavaScript such as `{cmd: "ls"}`. Empty unless it is one plain string literal.
std::string literal_property(std::string_view code, std::string_view key) {
  const std::size_t name = code.find(key);
  const std::size_t colon = name == npos ? npos : code.find_first_not_of("\"' ", name + key.size());
  if (colon == npos || code[colon] != ':') return {};
  code = trim(code.substr(colon + 1));
  if (code.empty() || !contains("\"'`", code[0])) return {};

  std::string json = "\"";
  std::size_t at = 1;
  for (; at + 1 < code.size() && code[at] != code[0]; ++at) {
    if (code[0] == '`' && code.substr(at).starts_with("${")) return {};
    if (code[at] == '\\') {
      json += contains("'`$", code[++at]) ? code.substr(at, 1) : code.substr(at - 1, 2);
    } else {
      json += code[at] == '\n' ? "\\n" : code[at] == '"' ? "\\\"" : code.substr(at, 1);
    }
  }
  const std::string_view rest = trim(code.substr(std::min(at + 1, code.size())));
  if (!rest.starts_with(',') && !rest.starts_with('}')) return {};
  return std::string(text_at(ForeignJson::parse(json + '"', nullptr, false), {}));
}

/// Gemini CLI names a project's folder in a file beside its `chats`.
std::string gemini_project_of(const std::string& path) {
  const std::size_t chats = path.rfind("chats/");
  try {
    return std::string(trim(read_file((chats == npos ? "../" : path.substr(0, chats)) + ".project_root", 4096)));
  } catch (const std::system_error&) {
    return {};
  }
}

/// Most of a transcript is prose and tool output, which need not be parsed.
bool may_matter(std::string_view line) {
  constexpr std::string_view kMarks[] = {"command", "cmd", "session_meta", "turn_context", "session.start"};
  return !line.starts_with('{') || !line.ends_with('}') || std::ranges::any_of(kMarks, [&](std::string_view mark) {
    return memmem(line.data(), line.size(), mark.data(), mark.size()) != nullptr;
  });
}

class TranscriptDecoder : public Decoder {
 public:
  explicit TranscriptDecoder(std::string path) : path_(std::move(path)) {}

  void add_line(std::string_view text, std::size_t number, std::vector<Record>& records) override {
    text = trim(text);
    if (text.empty() || !may_matter(text)) return;
    line_ = number;
    try {
      read(ForeignJson::parse(text), records);
    } catch (const ForeignJson::exception& error) {
      records.push_back({.line = number, .problem = json_problem(error.what())});
    }
  }

  void finish(std::vector<Record>& records) override { std::ranges::move(gemini_calls_, std::back_inserter(records)); }

 private:
  void read(const ForeignJson& line, std::vector<Record>& records) {
    const std::string_view type = text_at(line, {"type"});
    if (type == "assistant") read_assistant(line, records);
    if (type == "gemini") read_gemini(line);
    if (type == "session.start") cwd_ = text_at(line, {"data", "context", "cwd"});
    if (type == "tool.execution_start") read_copilot(line, records);
    if (const ForeignJson* payload = value_at(line, {"payload"})) read_codex(type, *payload, records);
  }

  /// `directory` is the call's own, which may be relative to the session's.
  void add(std::vector<Record>& records, std::string_view command, std::string_view id,
           std::string_view directory = {}) const {
    if (command.empty()) return;
    Record& record = records.emplace_back(Record{line_, std::string(command)});
    if (!id.empty()) append_json_string(record.id, id);
    record.cwd = cwd_.starts_with('/') ? normal_path(cwd_, directory) : std::string(directory);
  }

  /// Claude Code and Qwen Code.
  void read_assistant(const ForeignJson& line, std::vector<Record>& records) {
    cwd_ = text_at(line, {"cwd"});
    for (const ForeignJson& block : list_at(line, {"message", "content"})) {
      if (text_at(block, {"type"}) != "tool_use" || !is_one_of(text_at(block, {"name"}), "Bash|Monitor")) continue;
      add(records, text_at(block, {"input", "command"}), text_at(block, {"id"}));
    }
    for (const ForeignJson& part : list_at(line, {"message", "parts"})) {
      const ForeignJson* call = value_at(part, {"functionCall"});
      if (call == nullptr || !is_one_of(text_at(*call, {"name"}), "run_shell_command|monitor")) continue;
      add(records, text_at(*call, {"args", "command"}), text_at(*call, {"id"}), text_at(*call, {"args", "directory"}));
    }
  }

  void read_copilot(const ForeignJson& line, std::vector<Record>& records) const {
    if (text_at(line, {"data", "toolName"}) != "bash") return;
    add(records, text_at(line, {"data", "arguments", "command"}), text_at(line, {"data", "toolCallId"}));
  }

  /// A message is written again as its status changes, so calls are held back and the last form of each counts.
  void read_gemini(const ForeignJson& line) {
    for (const ForeignJson& call : list_at(line, {"toolCalls"})) {
      const std::string_view command = text_at(call, {"args", "command"});
      if (text_at(call, {"name"}) != "run_shell_command" || command.empty()) continue;
      if (gemini_calls_.empty()) cwd_ = gemini_project_of(path_);
      const std::string_view id = text_at(call, {"id"});
      const auto [known, is_new] = gemini_places_.emplace(id, gemini_calls_.size());
      add(gemini_calls_, command, id, text_at(call, {"args", "dir_path"}));
      if (is_new || id.empty()) continue;
      gemini_calls_[known->second] = std::move(gemini_calls_.back());
      gemini_calls_.pop_back();
    }
  }

  /// A command shows as a request, which may have been refused, and again when it has run. One that JavaScript
  /// computed shows only then.
  void read_codex(std::string_view type, const ForeignJson& payload, std::vector<Record>& records) {
    if (is_one_of(type, "session_meta|turn_context") && !text_at(payload, {"cwd"}).empty()) {
      cwd_ = text_at(payload, {"cwd"});
    }
    if (type == "response_item") {
      const std::size_t before = records.size();
      read_codex_request(payload, records);
      for (const Record& record : std::span(records).subspan(before)) ++codex_requests_[record.command];
    }
    const ForeignJson* item = value_at(payload, {"item"});
    if (item == nullptr || text_at(payload, {"type"}) != "item_completed") return;
    if (text_at(*item, {"type"}) != "CommandExecution") return;
    const std::string command = command_in(*item);
    if (const auto request = codex_requests_.find(command); request == codex_requests_.end()) {
      add(records, command, text_at(*item, {"id"}), path_of_uri(text_at(*item, {"cwd"})));
    } else if (--request->second == 0) {
      codex_requests_.erase(request);
    }
  }

  void read_codex_request(const ForeignJson& payload, std::vector<Record>& records) const {
    const std::string_view name = text_at(payload, {"name"});
    const std::string_view id = text_at(payload, {"call_id"});
    if (is_one_of(name, "exec_command|shell|shell_command")) {
      const ForeignJson arguments = ForeignJson::parse(text_at(payload, {"arguments"}));
      add(records, name == "exec_command" ? std::string(text_at(arguments, {"cmd"})) : command_in(arguments), id,
          text_at(arguments, {"workdir"}));
    } else if (name == "exec") {
      constexpr std::string_view kCall = "tools.exec_command(";
      const std::string_view code = text_at(payload, {"input"});
      for (std::size_t at = code.find(kCall), next = 0; at != npos; at = next) {
        next = code.find(kCall, at + 1);
        const std::string_view call = code.substr(at, next - at);
        add(records, literal_property(call, "cmd"), id, literal_property(call, "workdir"));
      }
    }
  }

  std::string path_;
  std::size_t line_ = 0;
  std::string cwd_;
  std::vector<Record> gemini_calls_;
  /// By id, an index into `gemini_calls_`.
  std::map<std::string, std::size_t> gemini_places_;
  /// How often each command was requested and has not yet been seen to run.
  std::map<std::string, std::size_t> codex_requests_;
};

}  // namespace

std::unique_ptr<Decoder> transcript_decoder(const std::string& path) {
  return std::make_unique<TranscriptDecoder>(path);
}

}  // namespace argvet
