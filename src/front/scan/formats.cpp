#include "front/scan/formats.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/uri.hpp"
#include "front/common/encoding.hpp"
#include "front/common/json.hpp"
#include "front/scan/editor_positions.hpp"
#include "front/scan/known_findings.hpp"

namespace argvet {
namespace {

/// In a SARIF message, single braces mark a placeholder.
Json sarif_message(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(contains("{}", c) ? 2 : 1, c);
  return {{"text", escaped}};
}

/// The SARIF results of one file.
class SarifFile {
 public:
  explicit SarifFile(const ScannedFile& file)
      : artifact_({{"uri", uri_of_path(file.path)}}),
        positions_(without_byte_order_mark(file.text)),
        mark_bytes_(file.text.size() - without_byte_order_mark(file.text).size()) {}

  Json result(const Finding& finding) const {
    const Json place = {{"artifactLocation", artifact_}, {"region", region(finding.command.span)}};
    Json result = {{"ruleId", finding.rule},
                   {"level", severity_of(finding.verdict)},
                   {"message", sarif_message(message_of(finding))},
                   {"locations", Json::array({{{"physicalLocation", place}}})},
                   {"properties", {{"verdict", name_of(finding.verdict)}}}};
    if (finding.fix) result["fixes"] = Json::array({fix(*finding.fix)});
    return result;
  }

 private:
  Json region(Span span) const {
    const EditorPosition start = positions_.position_of(span.start - mark_bytes_);
    const EditorPosition end = positions_.position_of(span.end - mark_bytes_);
    return {{"startLine", start.line + 1},
            {"startColumn", start.character + 1},
            {"endLine", end.line + 1},
            {"endColumn", end.character + 1}};
  }

  Json fix(const Fix& fix) const {
    Json change = {{"artifactLocation", artifact_}};
    for (const Edit& edit : fix.edits) {
      change["replacements"].push_back(
          {{"deletedRegion", region(edit.span)}, {"insertedContent", {{"text", edit.text}}}});
    }
    return {{"description", sarif_message(fix.description)}, {"artifactChanges", Json::array({change})}};
  }

  Json artifact_;
  EditorPositions positions_;
  std::size_t mark_bytes_;
};

/// A rule that only one folder's configuration has is described by its finding.
Json sarif_rule(const Finding& finding, const Registry& registry) {
  const Rule* rule = registry.find(finding.rule);
  return {{"id", finding.rule},
          {"shortDescription", sarif_message(finding.rule)},
          {"fullDescription", sarif_message(rule != nullptr ? rule->why : finding.why)},
          {"help", sarif_message(rule != nullptr ? rule->successor : finding.successor)}};
}

Json sarif_invocation(const std::vector<std::string>& problems) {
  Json invocation = {{"executionSuccessful", problems.empty()}};
  for (const std::string& problem : problems) {
    invocation["toolExecutionNotifications"].push_back({{"level", "error"}, {"message", sarif_message(problem)}});
  }
  return invocation;
}

}  // namespace

std::string message_of(const Finding& finding) { return concat({finding.why, " Instead: ", finding.successor}); }

std::string as_text(const ScannedFile& file, const Palette& palette) {
  std::string text;
  for (const Finding& finding : file.findings) {
    const auto [line, column] = finding.command.position;
    text += concat(
        {palette.bold(concat({printable(file.path), ":", std::to_string(line), ":", std::to_string(column), ":"})), " ",
         palette.verdict(finding.verdict, severity_of(finding.verdict)), ": ", printable(message_of(finding)), " [",
         printable(finding.rule), "]\n"});
  }
  return text;
}

std::string as_json(std::span<const ScannedFile> files, const std::vector<std::string>& problems) {
  Report report{.notes = problems};
  Json findings = Json::array();
  for (const ScannedFile& file : files) {
    for (const Finding& finding : file.findings) {
      report.verdict = std::max(report.verdict, finding.verdict);
      Json& entry = findings.emplace_back(to_json(finding));
      entry["file"] = file.path;
      entry["fingerprint"] = fingerprint_of(finding, file.text);
    }
  }
  Json json = to_json(report);
  json["findings"] = std::move(findings);
  return dump_ascii(json) + '\n';
}

std::string as_sarif(std::span<const ScannedFile> files, const std::vector<std::string>& problems,
                     const Registry& registry) {
  Json results = Json::array();
  Json rules = Json::array();
  std::map<std::string_view, std::size_t> rule_indexes;
  for (const ScannedFile& file : files) {
    const SarifFile sarif(file);
    for (const Finding& finding : file.findings) {
      const auto [index, is_new] = rule_indexes.emplace(finding.rule, rules.size());
      if (is_new) rules.push_back(sarif_rule(finding, registry));
      results.emplace_back(sarif.result(finding))["ruleIndex"] = index->second;
    }
  }
  const Json run = {{"tool", {{"driver", {{"name", "argvet"}, {"version", ARGVET_VERSION}, {"rules", rules}}}}},
                    {"invocations", Json::array({sarif_invocation(problems)})},
                    {"columnKind", "utf16CodeUnits"},
                    {"results", std::move(results)}};
  return dump_ascii({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                     {"version", "2.1.0"},
                     {"runs", Json::array({run})}},
                    2) +
         '\n';
}

}  // namespace argvet
