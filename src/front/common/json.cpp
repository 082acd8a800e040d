#include "front/common/json.hpp"

#include <nlohmann/json.hpp>

namespace argvet {
namespace {

void add_command(Json& object, const FoundCommand& command) {
  object["argv"] = command.argv;
  object["via"] = command.via;
  object["span"] = {{"start", command.span.start},
                    {"end", command.span.end},
                    {"line", command.position.line},
                    {"column", command.position.column}};
}

Json to_json(const Fix& fix) {
  Json edits = Json::array();
  for (const Edit& edit : fix.edits) {
    edits.push_back({{"span", {{"start", edit.span.start}, {"end", edit.span.end}}}, {"text", edit.text}});
  }
  return {{"description", fix.description}, {"edits", std::move(edits)}};
}

}  // namespace

Json to_json(const Finding& finding) {
  Json object = {{"rule", finding.rule},
                 {"verdict", name_of(finding.verdict)},
                 {"why", finding.why},
                 {"successor", finding.successor}};
  add_command(object, finding.command);
  if (finding.script) object["script"] = {{"file", finding.script->file}, {"line", finding.script->line}};
  if (finding.fix) object["fix"] = to_json(*finding.fix);
  return object;
}

Json to_json(const Report& report) {
  Json object = Json::object();
  object["schema"] = 1;
  object["verdict"] = name_of(report.verdict);
  object["notes"] = report.notes;
  Json& findings = object["findings"] = Json::array();
  for (const Finding& finding : report.findings) findings.push_back(to_json(finding));
  if (report.commands) {
    Json& commands = object["commands"] = Json::array();
    for (const FoundCommand& command : *report.commands) add_command(commands.emplace_back(), command);
  }
  return object;
}

}  // namespace argvet
