#include "front/batch/input/json_line.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json/json.hpp"
#include "base/text.hpp"

namespace argvet {
namespace {

/// Receives the parser's events, and keeps the values that a JsonLine has room for.
class FieldReader {
 public:
  explicit FieldReader(JsonLine& line) : line_(line) {}

  bool key(std::string& name) {
    if (depth_ == 1) {
      field_ = field_named(name);
      line_.has_command |= field_ == Field::command;
      line_.like_transcript |= name == "type" || name == "sessionId" || name == "parentUuid";
    } else if (in_finding()) {
      finding_field_ = field_named(name);
    }
    return true;
  }

  bool string(std::string& value) {
    if (depth_ == 0) return other_value();
    if (depth_ == 1) keep_text(value);
    if (in_finding() && finding_field_ == Field::rule) line_.findings.back().rule = value;
    if (in_finding() && finding_field_ == Field::verdict) line_.findings.back().verdict = verdict_named(value);
    return true;
  }

  bool number_integer(Json::number_integer_t value) { return number(std::to_string(value)); }
  bool number_unsigned(Json::number_unsigned_t value) { return number(std::to_string(value)); }
  bool number_float(Json::number_float_t /*value*/, const std::string& text) { return number(text); }
  bool null() { return (depth_ > 0 && field_ != Field::command) || other_value(); }
  bool boolean(bool /*value*/) { return other_value(); }
  bool binary(Json::binary_t& /*value*/) { return other_value(); }

  bool start_object(std::size_t /*size*/) {
    if (depth_ == 2 && field_ == Field::findings) line_.findings.emplace_back();
    return (depth_ == 0 || other_value()) && ++depth_ > 0;
  }
  bool start_array(std::size_t /*size*/) { return other_value() && ++depth_ > 0; }
  bool end_object() { return depth_-- > 0; }
  bool end_array() { return depth_-- > 0; }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    return fail(json_problem(error.what()));
  }

 private:
  enum class Field { command, id, cwd, want, rule, verdict, findings, other };
  static constexpr std::string_view kNames[] = {"command", "id", "cwd", "want", "rule", "verdict", "findings"};

  static Field field_named(std::string_view name) {
    return static_cast<Field>(std::ranges::find(kNames, name) - std::begin(kNames));
  }

  bool in_finding() const { return depth_ == 3 && field_ == Field::findings && !line_.findings.empty(); }

  void keep_text(std::string& value) {
    Record& record = line_.record;
    switch (field_) {
      case Field::command: record.command = value; break;
      case Field::id: record.id = dump_ascii(value); break;
      case Field::cwd: record.cwd = value; break;
      case Field::want: record.want = value; break;
      case Field::rule: record.rule = value; break;
      case Field::verdict: line_.verdict = verdict_named(value); break;
      default: break;
    }
  }

  bool number(const std::string& text) {
    if (depth_ != 1 || field_ != Field::id) return other_value();
    line_.record.id = text;
    return true;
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
  JsonLine line;
  FieldReader reader(line);
  // The parser would take a NUL for the end of the line, and drop what follows.
  if (Json::sax_parse(text, &reader) && contains(text, '\0')) line.record.problem = "broken JSON: a NUL byte";
  return line;
}

}  // namespace

JsonLine decode_json_line(std::string_view text) {
  JsonLine line = read_fields(text);
  return line.record.problem.empty() ? line : read_fields(with_whole_characters(text));
}

std::string json_problem(std::string_view message) {
  const std::size_t dash = message.find(" - ");
  const std::string_view cause = message.substr(dash == npos ? 0 : dash + 3);
  return concat({"broken JSON: ", shortened(cause.substr(0, cause.find("; last read")), 160)});
}

}  // namespace argvet
