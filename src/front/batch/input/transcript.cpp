#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/json/json.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"
#include "front/batch/input/decoder.hpp"
#include "front/batch/input/json_line.hpp"
#include "front/common/environment.hpp"
#include "front/common/numbers.hpp"
#include "hosts/common/host.hpp"
#include "hosts/common/transcript.hpp"
#include "policy/configuration.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

/// Gives each line to every host's reader, so that a file's name need not tell whose it is.
class TranscriptDecoder : public Decoder {
 public:
  TranscriptDecoder(const std::string& path, SeenCalls& seen) : seen_(seen) {
    const std::string absolute = normal_path(process_environment().cwd, path);
    for (const Host* host : all_hosts()) {
      if (host->transcripts.reader == nullptr) continue;
      readers_.push_back(host->transcripts.reader(absolute, *workspace_));
      for (const std::string_view mark : Split(host->transcripts.marks, '|')) {
        if (std::ranges::find(marks_, mark) == marks_.end()) marks_.push_back(mark);
      }
    }
  }

  void add_line(std::string_view text, std::size_t number, std::vector<Record>& records) override {
    text = trim(text);
    if (text.empty() || !may_matter(text)) return;
    std::vector<ShellCall> calls;
    try {
      const ForeignJson json = ForeignJson::parse(text);
      for (const auto& reader : readers_) reader->read({json, number, calls});
    } catch (const ForeignJson::exception& error) {
      if (broken_lines_++ == 0) first_broken_ = {.line = number, .problem = json_problem(error.what())};
    }
    add_new(calls, records);
  }

  void finish(std::vector<Record>& records) override {
    std::vector<ShellCall> calls;
    for (const auto& reader : readers_) reader->finish(calls);
    add_new(calls, records);
    if (broken_lines_ > 1) first_broken_.problem += concat({" (and ", counted(broken_lines_ - 1, "more line"), ")"});
    if (broken_lines_ > 0) records.push_back(first_broken_);
  }

 private:
  /// Most of a transcript is prose and tool output, which need not be parsed.
  bool may_matter(std::string_view line) const {
    return !line.starts_with('{') || !line.ends_with('}') || std::ranges::any_of(marks_, [&](std::string_view mark) {
      return memmem(line.data(), line.size(), mark.data(), mark.size()) != nullptr;
    });
  }

  /// Some models number their calls from zero in each conversation, so an id alone does not tell a repeat.
  void add_new(std::vector<ShellCall>& calls, std::vector<Record>& records) {
    for (ShellCall& call : calls) {
      const bool repeated =
          !call.id.empty() && !seen_.insert(sha256(concat({call.id, "\n", call.cwd, "\n", call.command}))).second;
      if (repeated) continue;
      Record& record = records.emplace_back(Record{call.line, std::move(call.command)});
      if (!call.id.empty()) record.id += dump_ascii(call.id);
      record.cwd = std::move(call.cwd);
    }
  }

  SeenCalls& seen_;
  const std::unique_ptr<Workspace> workspace_ = real_workspace();
  std::vector<std::unique_ptr<TranscriptReader>> readers_;
  std::vector<std::string_view> marks_;
  std::size_t broken_lines_ = 0;
  Record first_broken_;
};

}  // namespace

std::unique_ptr<Decoder> transcript_decoder(const std::string& path, SeenCalls& seen) {
  return std::make_unique<TranscriptDecoder>(path, seen);
}

}  // namespace argvet
