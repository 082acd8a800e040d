#include "rules/packs/files/removal_losses.hpp"

#include <utility>
#include <vector>

#include "evidence/failures.hpp"
#include "evidence/removals.hpp"
#include "rules/pack_names.hpp"
#include "rules/places.hpp"

namespace argvet {
namespace {

std::optional<Match> decide(const RuleContext& context, const OpenRemoval& removal,
                            const evidence::RemovalAssessment& found) {
  using Loss = evidence::Assessment::Loss;
  const auto under = [&](RuleId id) {
    return Match{
        .rule = id, .invocation = removal.effect->invocation, .detail = found.detail, .path = &removal.effect->path};
  };
  if (found.loss == Loss::nothing) return std::nullopt;
  const bool plainly_outside = removal.by_name && removal.by_name->rule == rule::kRemoveOutsideTree;
  if (found.leaves_project && (found.loss == Loss::real || !plainly_outside)) return under(rule::kRemoveOutsideTree);
  if (found.loss == Loss::real && context.wants(rule::kRemoveUnsavedWork)) return under(rule::kRemoveUnsavedWork);
  if (removal.by_name && found.loss == Loss::recoverable) return as_warning(*removal.by_name, found.detail);
  return removal.by_name;
}

/// One for each removal; each is "unknown" where the workspace cannot be asked.
std::vector<evidence::RemovalAssessment> assess(const RuleContext& context, std::span<const OpenRemoval> removals) {
  const int index = removals.front().effect->invocation;
  const Invocation& invocation = context.trace.at(index);
  if (context.workspace == nullptr || invocation.dormant || !evidence::is_foreseen(context.inspector, invocation)) {
    return std::vector<evidence::RemovalAssessment>(removals.size());
  }
  std::vector<const Effect*> effects;
  for (const OpenRemoval& removal : removals) effects.push_back(removal.effect);
  return evidence::look_at_removals(evidence::Look(context.inspector, index), effects, project_tree(context));
}

}  // namespace

Matches judge_by_losses(const RuleContext& context, std::span<const OpenRemoval> removals) {
  if (removals.empty()) return {};
  const std::vector<evidence::RemovalAssessment> assessments = assess(context, removals);
  Matches matches;
  for (std::size_t i = 0; i < removals.size(); ++i) {
    if (std::optional<Match> match = decide(context, removals[i], assessments[i])) matches.push_back(std::move(*match));
  }
  return matches;
}

}  // namespace argvet
