#include "engine/analyze.hpp"

#include <new>

#include "engine/report_builder.hpp"
#include "flow/flow.hpp"
#include "rules/checks/checks.hpp"
#include "rules/look/mishaps.hpp"
#include "rules/matcher.hpp"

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

}  // namespace

Report analyze(const Request& request, const Registry& registry, Workspace* workspace) {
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
  });
  return report.finish();
}

}  // namespace argvet
