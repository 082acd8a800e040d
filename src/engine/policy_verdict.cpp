#include "engine/policy_verdict.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "rules/policy.hpp"

namespace argvet {
namespace {

bool is_same(const Finding& a, const Finding& b) { return a.rule == b.rule && a.command.span == b.command.span; }

/// Whether `report` has the finding, and no more leniently.
bool upholds(const Report& report, const Finding& finding) {
  return std::ranges::any_of(
      report.findings, [&](const Finding& own) { return is_same(own, finding) && own.verdict >= finding.verdict; });
}

bool upholds(const Report& report, const Report& other) {
  return std::ranges::all_of(other.findings, [&](const Finding& finding) { return upholds(report, finding); });
}

/// Adds the findings that `report` lacks or is milder about. Returns whether there were any.
bool tighten(Report& report, const std::vector<Finding>& findings) {
  bool changed = false;
  for (const Finding& finding : findings) {
    if (upholds(report, finding)) continue;
    std::erase_if(report.findings, [&](const Finding& own) { return is_same(own, finding); });
    report.findings.push_back(finding);
    report.verdict = std::max(report.verdict, finding.verdict);
    changed = true;
  }
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) { return finding.command.span.start; });
  return changed;
}

Report judge_in_project(const Registry& registry, const Policy::Project& project, const JudgeBy& judge) {
  const std::string waits = project.file + " loosens this, which counts only once it is committed";
  Report report = judge(registry);
  if (project.as_written) {
    const Report as_written = judge(*project.as_written);
    if (!upholds(as_written, report)) report.notes.push_back(waits + " and the user has run `argvet trust`.");
    tighten(report, as_written.findings);
  }
  if (project.committed() == nullptr) return report;

  Report committed = judge(*project.committed());
  if (upholds(report, committed)) return report;
  committed.notes.push_back(waits + ".");
  tighten(committed, report.findings);
  return committed;
}

void apply_lock(const Policy::Lock& lock, const JudgeBy& judge, Report& report) {
  std::vector<Finding> findings = judge(lock.registry).findings;
  // A command that cannot be read could hide a locked rule's hazard.
  std::erase_if(findings, [&](const Finding& finding) {
    const Rule& rule = *lock.registry.find(finding.rule);
    return !rule.locked && rule.pack != kReadingPack;
  });
  if (tighten(report, findings)) report.notes.push_back(lock.file + " locks this rule, so no later file loosens it.");
}

/// Another project's policy judges the part of the line that runs there.
void apply_visited_policies(const Policy& policy, const JudgeBy& judge, Report& report) {
  std::map<const Registry*, std::vector<Span>> visited;
  for (const auto& [directory, spans] : report.visits) {
    if (const Registry* registry = policy.registry_at(directory)) {
      visited[registry].insert(visited[registry].end(), spans.begin(), spans.end());
    }
  }
  for (const auto& visit : visited) {
    std::vector<Finding> findings = judge_under_policy(*visit.first, Mode::live, judge).findings;
    std::erase_if(findings, [&](const Finding& finding) {
      return std::ranges::none_of(visit.second, [&](Span span) { return span.overlaps(finding.command.span); });
    });
    if (!tighten(report, findings)) continue;
    const auto& project = visit.first->policy()->project;
    report.notes.push_back(project ? concat({"It runs where ", project->file, " is the policy."})
                                   : "It runs in another repository, where this project's file does not count.");
  }
}

}  // namespace

Report judge_under_policy(const Registry& registry, Mode mode, const JudgeBy& judge) {
  const Policy* policy = registry.policy();
  if (policy == nullptr) return judge(registry);
  const bool will_run = mode != Mode::file;
  Report report =
      will_run && policy->project ? judge_in_project(registry, *policy->project, judge) : judge(as_written(registry));
  for (const Policy::Lock& lock : policy->locks) apply_lock(lock, judge, report);
  if (will_run && policy->registry_at) apply_visited_policies(*policy, judge, report);
  return report;
}

}  // namespace argvet
