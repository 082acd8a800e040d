#include "front/batch/input/json_line.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>

#include "base/json/json.hpp"
#include "base/text.hpp"
#include "front/batch/input/json_string.hpp"

// RapidJSON reads these lines, since nlohmann's parser takes half as long over a command as tree-sitter does.
namespace argvet {
namespace {

/// UTF-8 in which the escape of half a surrogate pair gives U+FFFD.
struct WholeUtf8 : rapidjson::UTF8<> {
  template <class Stream>
  static void Encode(Stream& out, unsigned code) {
    UTF8::Encode(out, code >= 0xd800 && code <= 0xdfff ? 0xfffd : code);
  }
};

/// Receives the parser's events, and keeps the values that a JsonLine has room for.
class FieldReader : public rapidjson::BaseReaderHandler<WholeUtf8, FieldReader> {
 public:
  explicit FieldReader(JsonLine& line) : line_(line) {}

  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view name(text, size);
    if (depth_ == 1) {
      field_ = field_named(name);
      line_.has_command |= field_ == Field::command;
      line_.like_transcript |= name == "type" || name == "sessionId" || name == "parentUuid";
    } else if (in_finding()) {
      finding_field_ = field_named(name);
    }
    return true;
  }

  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view value(text, size);
    if (depth_ == 0) return other_value();
    if (depth_ == 1) keep_text(value);
    if (in_finding() && finding_field_ == Field::rule) line_.findings.back().rule = value;
    if (in_finding() && finding_field_ == Field::verdict) line_.findings.back().verdict = verdict_named(value);
    return true;
  }

  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (depth_ != 1 || field_ != Field::id) return other_value();
    line_.record.id.assign(text, size);
    return true;
  }

  bool Null() { return (depth_ > 0 && field_ != Field::command) || other_value(); }
  bool Bool(bool /*value*/) { return other_value(); }

  bool StartObject() {
    if (depth_ == 2 && field_ == Field::findings) line_.findings.emplace_back();
    return (depth_ == 0 || other_value()) && ++depth_ > 0;
  }
  bool StartArray() { return other_value() && ++depth_ > 0; }
  bool EndObject(rapidjson::SizeType /*size*/) { return depth_-- > 0; }
  bool EndArray(rapidjson::SizeType /*size*/) { return depth_-- > 0; }

 private:
  enum class Field { command, id, cwd, want, rule, verdict, findings, other };
  static constexpr std::string_view kNames[] = {"command", "id", "cwd", "want", "rule", "verdict", "findings"};

  static Field field_named(std::string_view name) {
    return static_cast<Field>(std::ranges::find(kNames, name) - std::begin(kNames));
  }

  bool in_finding() const { return depth_ == 3 && field_ == Field::findings && !line_.findings.empty(); }

  void keep_text(std::string_view value) {
    Record& record = line_.record;
    switch (field_) {
      case Field::command: record.command = value; break;
      case Field::id:
        record.id.clear();
        append_json_string(record.id, value);
        break;
      case Field::cwd: record.cwd = value; break;
      case Field::want: record.want = value; break;
      case Field::rule: record.rule = value; break;
      case Field::verdict: line_.verdict = verdict_named(value); break;
      default: break;
    }
  }

  /// A value that is no string.
  bool other_value() {
    if (depth_ == 0) return fail("not a JSON object");
    if (depth_ > 1 || field_ > Field::want) return true;
    return fail(concat({"\"", kNames[static_cast<std::size_t>(field_)], "\" must be a string",
                        field_ == Field::id ? " or a number" : ""}));
  }

  bool fail(std::string problem) {
    line_.record.problem = std::move(problem);
    return false;
  }

  JsonLine& line_;
  int depth_ = 0;
  Field field_ = Field::other;
  Field finding_field_ = Field::other;
};

JsonLine read_fields(std::string_view text) {
  using namespace rapidjson;
  constexpr unsigned kFlags =
      kParseInsituFlag | kParseIterativeFlag | kParseValidateEncodingFlag | kParseNumbersAsStringsFlag;
  JsonLine line;
  FieldReader fields(line);
  // The parser decodes strings within this copy, and takes all four bytes of a character before it looks for the end.
  std::string copy(text.size() + 3, '\0');
  text.copy(copy.data(), text.size());
  GenericInsituStringStream<WholeUtf8> stream(copy.data());
  CrtAllocator allocator;
  const ParseResult result = GenericReader<WholeUtf8, WholeUtf8>(&allocator).Parse<kFlags>(stream, fields);
  std::string& problem = line.record.problem;
  if (result.IsError() && problem.empty()) {
    std::string_view cause = GetParseError_En(result.Code());
    if (cause.ends_with('.')) cause.remove_suffix(1);
    problem = concat({"broken JSON: ", cause, " (column ", std::to_string(result.Offset() + 1), ")"});
  }
  // The parser takes a NUL for the end of the line.
  if (problem.empty() && stream.Tell() < text.size()) problem = "broken JSON: a NUL byte";
  return line;
}

}  // namespace

JsonLine decode_json_line(std::string_view text) {
  JsonLine line = read_fields(text);
  if (!line.record.problem.empty()) line = read_fields(with_whole_characters(text));
  return line;
}

std::string json_problem(std::string_view message) {
  const std::size_t dash = message.find(" - ");
  const std::string_view cause = message.substr(dash == npos ? 0 : dash + 3);
  return concat({"broken JSON: ", shortened(cause.substr(0, cause.find("; last read")), 160)});
}

}  // namespace argvet
