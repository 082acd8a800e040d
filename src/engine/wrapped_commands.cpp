#include "engine/wrapped_commands.hpp"

#include <algorithm>
#include <optional>

#include "engine/report_builder.hpp"
#include "evidence/line/failures.hpp"
#include "flow/flow.hpp"
#include "rules/checks.hpp"
#include "rules/exceptions.hpp"
#include "rules/packs/system/unknown_programs.hpp"

namespace argvet {
namespace {

/// Each try judges the line up to that point again.
constexpr int kMostWrappedTries = 16;

/// The finding that would stop the line if the invocation at `index` ran `argv`. That is only supposed, so it is
/// traced apart, and the other rules never take it to have happened.
std::optional<Finding> stop_if_run(const RuleContext& outer, int index, std::span<const Word> argv) {
  Trace trace;
  trace.invocations.assign(outer.trace.invocations.begin(), outer.trace.invocations.begin() + index + 1);
  for (const Effect& effect : outer.trace.effects) {
    if (effect.invocation <= index) trace.effects.push_back(effect);
  }
  const Settings& settings = outer.registry.settings();
  trace_launch(outer.request, outer.workspace, outer.arena, outer.budget, trace, settings.programs, index, argv);
  evidence::Inspector inspector(outer.request, trace, outer.workspace, outer.inspector.inventory, outer.arena,
                                outer.budget);
  const RuleContext context{outer.request, trace,       outer.registry, outer.workspace,
                            inspector,     outer.arena, outer.budget};
  Matches matches;
  find_matches(context, matches);
  std::erase_if(matches, [&](const Match& match) {
    const Rule* rule = context.registry.find(match.rule);
    const auto excepts = [&](const Exception& exception) { return covers(context, exception, match); };
    // A habit is no hazard, and so not worth a person's time.
    return match.invocation <= index || rule == nullptr || is_one_of(rule->pack, "habits|approver") ||
           evidence::is_ruled_out(inspector, trace.at(match.invocation)) ||
           std::ranges::any_of(settings.exceptions, excepts);
  });
  for (const Finding& finding : ReportBuilder(context).finish(matches, false).findings) {
    if (stops(finding.verdict)) return finding;
  }
  return std::nullopt;
}

}  // namespace

void find_wrapped_commands(const RuleContext& context, Matches& matches) {
  int tries = 0;
  for (std::size_t at = 0; at < context.trace.invocations.size(); ++at) {
    const Invocation& wrapper = *context.trace.invocations[at];
    if (wrapper.program != nullptr || wrapper.shell == nullptr || wrapper.script != nullptr || wrapper.dormant)
      continue;
    const int index = static_cast<int>(at);
    for (const std::size_t start : wrapped_command_starts(context, at)) {
      if (!context.wants(rule::kUnknownProgramWraps) || context.request.mode == Mode::file ||
          ++tries > kMostWrappedTries || context.budget.running_low())
        return;
      std::optional<Finding> finding;
      try {
        finding = stop_if_run(context, index, wrapper.argv.subspan(start));
      } catch (const Unreadable& error) {
        // Words that are no shell code were not meant as that.
        if (error.rule != Unreadable::kUnparsable) throw;
      }
      if (!finding) continue;
      // One question is enough.
      std::erase_if(matches, [&](const Match& match) {
        return match.invocation == index &&
               (match.rule == rule::kUnknownProgramDestroys || match.rule == rule::kUnknownProgramDeletes);
      });
      matches.push_back({.rule = rule::kUnknownProgramWraps,
                         .invocation = index,
                         .detail = concat({"From `", shortened(wrapper.argv[start].text, 40),
                                           "` on, its words break the rule ", finding->rule, ": ", finding->why}),
                         .successor = finding->successor});
      break;
    }
  }
}

}  // namespace argvet
