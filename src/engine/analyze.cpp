#include "engine/analyze.hpp"

#include <algorithm>
#include <new>

#include "engine/report_builder.hpp"
#include "evidence/failures.hpp"
#include "flow/flow.hpp"
#include "rules/checks.hpp"
#include "rules/exceptions.hpp"
#include "rules/project_file.hpp"

namespace argvet {
namespace {

// The lower layers cannot see the generated ids.
static_assert(Unreadable::kUnparsable == rule::kCommandUnparsable.text());
static_assert(Unreadable::kTooLong == rule::kCommandTooLong.text());
static_assert(Unreadable::kTooComplex == rule::kCommandTooComplex.text());
static_assert(Unreadable::kHoldsNul == rule::kCommandHoldsNul.text());
static_assert(Unreadable::kBraceCap == rule::kBraceExpansionCap.text());

void read_command(const RuleContext& context, Trace& trace) {
  const std::string_view command = context.request.command;
  if (const std::size_t nul = command.find('\0'); nul != npos) {
    throw Unreadable(Unreadable::kHoldsNul, "It holds a NUL byte.", {nul, nul + 1});
  }
  trace_command(context.request, context.workspace, context.arena, context.budget, trace,
                context.registry.settings().programs);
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

void apply_exceptions(const RuleContext& context, Matches& matches, ReportBuilder& report) {
  for (const Exception& exception : context.registry.settings().exceptions) {
    if (std::erase_if(matches, [&](const Match& match) { return covers(context, exception, match); }) == 0) continue;
    report.note(concat(
        {"An exception to ", exception.rule, " applies", exception.reason.empty() ? "." : ": ", exception.reason}));
  }
}

Report judge(const Request& request, const Registry& registry, Workspace* workspace) {
  Arena arena;
  Budget budget(registry.limits());
  Trace trace;
  evidence::Inspector inspector(request, trace, workspace, arena, budget);
  const RuleContext context{request, trace, registry, workspace, inspector, arena, budget};
  ReportBuilder report(context);
  Matches matches;
  refusing_on_failure(report, [&] {
    read_command(context, trace);
    find_matches(context, matches);
    std::erase_if(matches, [&](const Match& match) {
      return match.invocation >= 0 && evidence::is_ruled_out(inspector, trace.at(match.invocation));
    });
    if (inspector.git_failed())
      report.note("git was missing, slow or failed, so what would be lost could not be checked.");
    apply_exceptions(context, matches, report);
  });
  return report.finish(matches);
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
