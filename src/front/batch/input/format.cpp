#include "front/batch/input/format.hpp"

#include <optional>
#include <stdexcept>

#include "base/text.hpp"
#include "front/batch/input/json_line.hpp"
#include "front/common/encoding.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// Enough to see past a few broken records.
constexpr std::size_t kLinesThatTell = 8;

/// Whether the text starts like a JSON array of objects, or like an object that is spread over lines.
bool is_json_document(std::string_view head) {
  head = trim(head);
  if (head.starts_with('[')) return glob_matches("{*\"*", trim(head.substr(1)).substr(0, 16));
  return trim(head.substr(0, head.find('\n'))) == "{" && trim(head.substr(1)).starts_with('"');
}

std::optional<InputFormat> format_of_first_lines(std::string_view head) {
  std::optional<InputFormat> format;
  std::size_t count = 0;
  for (const std::string_view raw : Split(head, '\n')) {
    const std::string_view line = trim(raw);
    if (line.empty()) continue;
    if (++count > kLinesThatTell) break;
    if (has_zsh_stamp(line)) return InputFormat::zsh_history;
    if (is_bash_stamp(line)) return InputFormat::bash_history;
    if (!line.starts_with('{')) continue;
    const JsonLine json = decode_json_line(line);
    if (json.has_command) return InputFormat::jsonl;
    if (json.like_transcript) format = InputFormat::transcript;
    if (count == 1 && !format && line.starts_with("{\"")) format = InputFormat::jsonl;
  }
  return format;
}

}  // namespace

void refuse_other_formats(std::string_view head) {
  head = without_byte_order_mark(head);
  if (head.starts_with("\x1f\x8b") || head.starts_with("\x28\xb5\x2f\xfd")) {
    throw std::runtime_error("this is compressed; unpack it into standard input");
  }
  if (const std::string_view why = why_unreadable(head); !why.empty()) throw std::runtime_error(std::string(why));
  if (is_json_document(head))
    throw std::runtime_error("this is one JSON document; write a record a line, as jq -c does");
}

InputFormat detect_format(std::string_view path, std::string_view head) {
  head = without_byte_order_mark(head);
  refuse_other_formats(head);
  const std::string_view name = base_name(path);
  if (matches_one_of(name, "*zsh_history|.zhistory|.histfile")) return InputFormat::zsh_history;
  if (name.ends_with("bash_history")) return InputFormat::bash_history;
  const bool named_json = matches_one_of(name, "*.jsonl|*.ndjson");
  // A crash can leave NUL bytes in a file of lines, and a NUL-separated command can hold lines of any kind.
  if (!named_json && !trim(head).starts_with("{\"") && contains(head, '\0')) return InputFormat::nul;
  return format_of_first_lines(head).value_or(named_json ? InputFormat::jsonl : InputFormat::lines);
}

std::unique_ptr<Decoder> decoder_for(InputFormat format, const std::string& path, SeenCalls& seen) {
  switch (format) {
    case InputFormat::bash_history: return bash_history_decoder();
    case InputFormat::zsh_history: return zsh_history_decoder();
    case InputFormat::transcript: return transcript_decoder(path, seen);
    default: return line_decoder();
  }
}

}  // namespace argvet
