#include "front/scan/findings.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "front/common/encoding.hpp"
#include "front/scan/ignore_comments.hpp"
#include "front/scan/script_findings.hpp"
#include "front/scan/snippet.hpp"
#include "front/scan/task_snippets.hpp"
#include "paths/paths.hpp"
#include "rules/pack_names.hpp"

namespace argvet {
namespace {

void add_findings(std::vector<Finding>& findings, const Snippet& snippet, const Environment& environment,
                  const Registry& registry) {
  const IgnoreComments ignored(snippet);
  for (Finding& finding : analyze_script(snippet.text, environment, registry)) {
    if (const Rule* unread = registry.find(rule::kScriptUnread);
        finding.rule == Unreadable::kUnparsable && snippet.should_parse && registry.is_on(*unread)) {
      finding = {std::string(unread->id), unread->tier, concat({"It is not valid shell code. ", unread->why}),
                 std::string(unread->successor), finding.command};
    }
    if (ignored.covers(finding) || (finding.rule == Unreadable::kUnparsable && !snippet.must_parse)) continue;
    finding.command.span = snippet.origin_of(finding.command.span);
    if (finding.fix) {
      for (Edit& edit : finding.fix->edits) edit.span = snippet.origin_of(edit.span);
    }
    findings.push_back(std::move(finding));
  }
}

/// Whether the fix can be made in a file of tasks as it stands: no quote or variable of that file's syntax is in the
/// way.
bool fits_task_file(const Finding& finding, std::string_view file) {
  constexpr std::string_view kSpecial = "\"'\\${}#:";
  const Span span = finding.command.span;
  const auto is_plain = [&](std::string_view text) { return text.find_first_of(kSpecial) == npos; };
  return is_plain(span.of(file)) && std::ranges::all_of(finding.fix->edits, [&](const Edit& edit) {
           return is_plain(edit.text) && edit.span.start >= span.start && edit.span.end <= span.end;
         });
}

/// An image is built from nothing, so its files hold nobody's work. Wiping its system is still a mistake.
bool is_harmless_in_image(const Finding& finding) {
  const auto is_top_level = [](std::string_view word) { return word.starts_with('/') && parent_of(word) == "/"; };
  if (finding.rule == "remove-protected") return std::ranges::none_of(finding.command.argv, is_top_level);
  return is_one_of(finding.rule, "remove-outside-tree|change-protected|overwrite-system-file|overwrite-startup-file");
}

Finding unread_file_finding(const Unreadable& error, std::string_view file) {
  const std::size_t mark_bytes = file.size() - without_byte_order_mark(file).size();
  return {std::string(error.rule),
          Verdict::block,
          concat({error.detail, error.detail.ends_with('.') ? "" : ".", " No command in this file was checked."}),
          "Mend the file, or leave it out with `--exclude`.",
          {.span = {std::max(error.span.start, mark_bytes), std::max(error.span.end, mark_bytes)}}};
}

std::vector<Finding> findings_in_tasks(std::string_view file, FileKind kind, std::string_view folder,
                                       const Environment& environment, const Registry& registry) {
  std::vector<Finding> findings;
  try {
    // A file from elsewhere is taken to be at the top of a project.
    for (const Snippet& snippet :
         task_snippets_in(file, kind, is_within(folder, environment.cwd) ? folder : environment.cwd)) {
      add_findings(findings, snippet, environment, registry);
    }
  } catch (const Unreadable& error) {
    if (registry.is_on(*registry.find(error.rule))) findings.push_back(unread_file_finding(error, file));
  }
  const IgnoreComments ignored(file);
  std::erase_if(findings, [&](const Finding& finding) {
    return ignored.covers(finding) || (kind == FileKind::dockerfile && is_harmless_in_image(finding));
  });
  for (Finding& finding : findings) {
    if (finding.fix && !fits_task_file(finding, file)) finding.fix.reset();
  }
  return findings;
}

auto place_and_rule(const Finding& finding) {
  return std::tie(finding.command.span.start, finding.command.span.end, finding.rule);
}

}  // namespace

std::vector<Finding> findings_in_file(std::string_view file, FileKind kind, std::string_view folder,
                                      const Environment& environment, const Registry& registry) {
  // An editor is often started in the home directory, which says nothing of where a script runs.
  Environment start = environment;
  if (is_within(start.home, start.cwd)) start.cwd = normal_path(start.home, "project");
  std::vector<Finding> findings;
  if (holds_tasks(kind)) findings = findings_in_tasks(file, kind, folder, start, registry);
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
