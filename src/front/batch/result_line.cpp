#include "front/batch/result_line.hpp"

#include <nlohmann/json.hpp>

#include "front/batch/input/json_string.hpp"
#include "front/common/json.hpp"

namespace argvet {
namespace {

void append_field(std::string& out, std::string_view name, std::string_view text) {
  out.append(",\"").append(name).append("\":");
  append_json_string(out, text);
}

/// Without its closing brace.
void append_report(std::string& out, const Report& report) {
  static const std::string kNothingFound = dump_ascii(to_json(Report()));
  if (report.findings.empty() && report.notes.empty() && !report.commands) {
    out += kNothingFound;
  } else {
    out += dump_ascii(to_json(report));
  }
  out.pop_back();
}

}  // namespace

void append_result_line(std::string& out, const Judged& item) {
  const Record& record = item.record;
  append_report(out, item.report);
  if (!record.id.empty()) out.append(",\"id\":").append(record.id);
  append_field(out, "command", record.command);
  if (!record.cwd.empty()) append_field(out, "cwd", record.cwd);
  if (!record.want.empty()) append_field(out, "want", record.want);
  if (!record.want.empty() && !record.rule.empty()) append_field(out, "rule", record.rule);
  if (item.changed()) {
    out += ",\"baseline\":";
    out += dump_ascii({{"verdict", name_of(item.before->verdict)}, {"rules", item.before->rules}});
  }
  out += "}\n";
}

}  // namespace argvet
