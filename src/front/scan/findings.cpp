#include "front/scan/findings.hpp"

#include <algorithm>
#include <tuple>

#include "base/paths.hpp"
#include "front/common/encoding.hpp"
#include "front/scan/ignore_comments.hpp"
#include "front/scan/recovery.hpp"
#include "front/scan/snippet.hpp"

namespace argvet {
namespace {

void add_findings(std::vector<Finding>& findings, const Snippet& snippet, const Environment& environment,
                  const Registry& registry) {
  const IgnoreComments ignored(snippet);
  for (Finding& finding : analyze_script(snippet.text, environment, registry)) {
    if (ignored.covers(finding) || (finding.rule == Unreadable::kUnparsable && !snippet.must_parse)) continue;
    finding.command.span = snippet.origin_of(finding.command.span);
    if (finding.fix) {
      for (Edit& edit : finding.fix->edits) edit.span = snippet.origin_of(edit.span);
    }
    findings.push_back(std::move(finding));
  }
}

auto place_and_rule(const Finding& finding) {
  return std::tie(finding.command.span.start, finding.command.span.end, finding.rule);
}

}  // namespace

std::vector<Finding> findings_in_file(std::string_view file, FileKind kind, const Environment& environment,
                                      const Registry& registry) {
  // An editor is often started in the home directory, which says nothing of where a script runs.
  Environment start = environment;
  if (is_within(start.home, start.cwd)) start.cwd = normal_path(start.home, "project");
  std::vector<Finding> findings;
  for (const Snippet& snippet : snippets_in(file, kind)) add_findings(findings, snippet, start, registry);

  // Each round of a loop and each call of a function may report the same place; the strictest stays.
  std::ranges::stable_sort(findings, std::greater(), &Finding::verdict);
  std::ranges::stable_sort(findings, std::less(), place_and_rule);
  const auto same = [&](const Finding& a, const Finding& b) { return place_and_rule(a) == place_and_rule(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), same), findings.end());

  const std::string_view text = without_byte_order_mark(file);
  const LineIndex lines(text);
  for (Finding& finding : findings) {
    finding.command.position = lines.position_of(finding.command.span.start - (file.size() - text.size()));
  }
  return findings;
}

}  // namespace argvet
