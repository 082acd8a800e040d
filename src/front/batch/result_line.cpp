#include "front/batch/result_line.hpp"

#include <nlohmann/json.hpp>

#include "base/json/json.hpp"
#include "front/common/json.hpp"

namespace argvet {
namespace {

void append_field(std::string& out, std::string_view name, std::string_view text) {
  out.append(",\"").append(name).append("\":");
  out += dump_ascii(text);
}

}  // namespace

void append_result_line(std::string& out, const Judged& item) {
  const Record& record = item.record;
  out += dump_ascii(to_json(item.report));
  out.pop_back();
  if (!record.id.empty()) out.append(",\"id\":").append(record.id);
  append_field(out, "command", record.command);
  if (!record.cwd.empty()) append_field(out, "cwd", record.cwd);
  if (!record.want.empty()) append_field(out, "want", record.want);
  if (!record.want.empty() && !record.rule.empty()) append_field(out, "rule", record.rule);
  if (item.gap) out += item.gap->empty() ? ",\"proved\":true" : ",\"proved\":false";
  if (item.gap && !item.gap->empty()) append_field(out, "unproved", *item.gap);
  if (item.changed()) {
    out += ",\"baseline\":";
    out += dump_ascii({{"verdict", name_of(item.before->verdict)}, {"rules", item.before->rules}});
  }
  out += "}\n";
}

}  // namespace argvet
