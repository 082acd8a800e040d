#include "engine/analyze.hpp"

#include <algorithm>
#include <new>

#include "engine/report_builder.hpp"
#include "flow/flow.hpp"
#include "rules/checks/checks.hpp"
#include "rules/exceptions.hpp"
#include "rules/look/failures.hpp"
#include "rules/matcher.hpp"
#include "rules/project_file.hpp"

namespace argvet {
namespace {

void read_command(Scene& scene, Trace& trace) {
  const std::string_view command = scene.request.command;
  if (const std::size_t nul = command.find('\0'); nul != npos) {
    throw Unreadable(Unreadable::kHoldsNul, "It holds a NUL byte.", {nul, nul + 1});
  }
  trace_command(scene.request, scene.workspace, scene.arena, scene.budget, trace);
}

/// Runs `work`, and turns whatever stops it into a finding.
template <class Work>
void refusing_on_failure(ReportBuilder& report, const Work& work) {
  try {
    work();
  } catch (const Unreadable& refusal) {
    report.add(refusal);
  } catch (const std::bad_alloc&) {
    report.add({Unreadable::kTooComplex, "Reading it ran out of memory.", {}});
  } catch (const std::exception& error) {
    report.add({Unreadable::kUnparsable, concat({"argvet failed (", error.what(), ")"}), {}});
  }
}

Report judge(const Request& request, const Registry& registry, Workspace* workspace) {
  Arena arena;
  Budget budget(registry.limits());
  Trace trace;
  Scene scene{request, trace, registry, workspace, arena, budget};
  ReportBuilder report(scene);
  refusing_on_failure(report, [&] {
    read_command(scene, trace);
    match_patterns(scene);
    for (const Check check : all_checks()) check(scene);
    looks::drop_ruled_out(scene);
    drop_excepted(scene);
  });
  return report.finish();
}

bool is_same(const Finding& a, const Finding& b) {
  return a.rule == b.rule && a.command.span.start == b.command.span.start && a.command.span.end == b.command.span.end;
}

/// Whether `report` has the finding, and no more leniently.
bool upholds(const Report& report, const Finding& finding) {
  return std::ranges::any_of(
      report.findings, [&](const Finding& own) { return is_same(own, finding) && own.verdict >= finding.verdict; });
}

bool upholds(const Report& report, const Report& other) {
  return std::ranges::all_of(other.findings, [&](const Finding& finding) { return upholds(report, finding); });
}

Report stricter_of(Report report, const Report& other) {
  for (const Finding& finding : other.findings) {
    if (upholds(report, finding)) continue;
    std::erase_if(report.findings, [&](const Finding& own) { return is_same(own, finding); });
    report.findings.push_back(finding);
  }
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) { return finding.command.span.start; });
  report.verdict = std::max(report.verdict, other.verdict);
  return report;
}

}  // namespace

Report analyze(const Request& request, const Registry& registry, Workspace* workspace) {
  Report report = judge(request, registry, workspace);
  const ProjectFile* project = registry.project_file();
  if (project == nullptr || request.mode == Mode::file) return report;
  if (upholds(report, judge(request, project->tripwire(), workspace)) || !project->committed()) return report;

  Report committed = judge(request, *project->committed(), workspace);
  if (upholds(report, committed)) return report;
  committed.notes.push_back(concat({project->path(), " loosens this, which counts only once it is committed."}));
  return stricter_of(std::move(committed), report);
}

}  // namespace argvet
