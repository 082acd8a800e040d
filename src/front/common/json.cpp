#include "front/common/json.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"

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

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string dump_ascii(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

std::string with_whole_characters(std::string_view json) {
  constexpr std::size_t kEscape = 6;
  std::string text = Json::parse(dump(json));
  const auto is = [&](std::string_view pattern, std::size_t at) {
    return glob_matches(pattern, text.substr(at, kEscape));
  };
  for (std::size_t at = text.find('\\'); at != npos; at = text.find('\\', at + 2)) {
    if (!is(R"(\\u[dD][89a-fA-F]??)", at)) continue;
    if (is(R"(\\u?[89abAB]??)", at) && is(R"(\\u[dD][c-fC-F]??)", at + kEscape)) {
      at += kEscape;
    } else {
      text.replace(at, kEscape, "\\ufffd");
    }
  }
  return text;
}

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
