#include "rules/checks/removal_losses.hpp"

#include <map>

#include "rules/checks/places.hpp"
#include "rules/look/failures.hpp"
#include "rules/look/removal_look.hpp"

namespace argvet {
namespace {

using Loss = looks::Outcome::Loss;

/// `blind` is the verdict without a workspace, if there is one.
std::optional<Match> decide(const Effect& effect, const looks::RemovalOutcome& outcome, std::optional<Match> blind) {
  if (outcome.loss == Loss::nothing) return std::nullopt;
  const bool was_outside = blind && blind->rule == "remove-outside-tree";
  if (outcome.loss == Loss::real || (outcome.leaves_project && !was_outside)) {
    return Match{.rule = outcome.leaves_project ? "remove-outside-tree" : "remove-unsaved-work",
                 .invocation = effect.invocation,
                 .detail = outcome.detail,
                 .path = &effect.path};
  }
  if (blind && outcome.loss == Loss::recoverable) looks::soften(*blind, outcome);
  return blind;
}

}  // namespace

void look_before_removing(Scene& scene, std::span<const Effect* const> removals, std::size_t first_match) {
  const int index = removals.front()->invocation;
  const Invocation& invocation = scene.trace.at(index);
  if (invocation.dormant || !looks::is_foreseen(scene, invocation)) return;
  const std::vector<looks::RemovalOutcome> outcomes =
      looks::look_at_removals(looks::Look(scene, index), removals, project_tree(scene));

  std::map<const Path*, std::optional<Match>> verdicts;
  for (std::size_t i = first_match; i < scene.matches.size(); ++i) verdicts[scene.matches[i].path] = scene.matches[i];
  for (std::size_t i = 0; i < removals.size(); ++i) {
    // With the look's own rule off, there is nothing to put in the place of a verdict.
    if (outcomes[i].loss == Loss::real && !outcomes[i].leaves_project && !scene.wants("remove-unsaved-work")) continue;
    std::optional<Match>& verdict = verdicts[&removals[i]->path];
    verdict = decide(*removals[i], outcomes[i], verdict);
  }
  scene.matches.resize(first_match);
  for (auto& [path, verdict] : verdicts) {
    if (verdict) scene.matches.push_back(std::move(*verdict));
  }
}

}  // namespace argvet
