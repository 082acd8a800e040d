#include "rules/packs/files/losses.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "evidence/files/overwrites.hpp"
#include "evidence/files/removals.hpp"
#include "evidence/line/failures.hpp"
#include "paths/classes.hpp"
#include "rules/losses.hpp"
#include "rules/pack_names.hpp"
#include "rules/places.hpp"

namespace argvet {
namespace {

RuleId rule_for_loss(const OpenEffect& open, const evidence::Assessment& found) {
  // A project may loosen the rules about its own work, and not those about what lies outside it.
  const bool is_outside = std::ranges::any_of(found.losses, &evidence::Loss::outside_project);
  if (open.effect->access == Access::write)
    return is_outside ? RuleId(rule::kOverwriteOutsideTree) : rule::kOverwriteUnsavedWork;
  if (is_outside) return rule::kRemoveOutsideTree;
  const bool is_loss = !found.losses.empty() || found.doubt == evidence::Doubt::look_failed;
  return is_loss || !open.by_name ? rule::kRemoveUnsavedWork : open.by_name->rule;
}

Verdict blind_verdict(const OpenEffect& open) {
  if (!open.by_name) return Verdict::allow;
  // A configuration may raise a rule's tier, which must not pass for evidence.
  return std::min(open.by_name->at_most, open.by_name->rule == rule::kRemoveInTree ? Verdict::warn : Verdict::ask);
}

/// Only a definite hazard stops a script: its author knows which files it makes and replaces.
bool is_scripts_business(const Invocation& invocation, const OpenEffect& open, const evidence::Assessment& found) {
  const auto is_users = [](const evidence::Loss& loss) { return is_precious(loss.path) && loss.named; };
  const bool is_routine = open.effect->access == Access::write || !found.sweeps;
  return invocation.script != nullptr && is_routine && std::ranges::none_of(found.losses, is_users);
}

/// The effects belong to one invocation, and so share their questions to git and the words of their findings.
void judge_invocation(const RuleContext& context, evidence::Project& project, std::span<const OpenEffect> open,
                      Matches& matches) {
  const int index = open.front().effect->invocation;
  const bool writes = open.front().effect->access == Access::write;
  std::vector<const Effect*> effects;
  for (const OpenEffect& each : open) effects.push_back(each.effect);
  const evidence::Look look(context.inspector, index);
  const evidence::Assessments found = writes ? evidence::look_at_overwrites(look, project, effects)
                                             : evidence::look_at_removals(look, project, effects);
  std::map<Verdict, Match> wordings;
  for (std::size_t i = 0; i < open.size(); ++i) {
    const evidence::Assessment& own = found.each[i];
    const Verdict blind = blind_verdict(open[i]);
    const Verdict verdict = verdict_for(context, own, {.blind = blind});
    if (verdict == Verdict::allow || is_scripts_business(look.invocation, open[i], own)) continue;
    const RuleId id = rule_for_loss(open[i], own);
    Match match = open[i].by_name.value_or(Match{id, index});
    // Where a rule's own tier is reached, a configuration's stricter one holds.
    match.at_most = stops(verdict) || (own.losses.empty() && own.doubt > evidence::Doubt::earlier_program)
                        ? match.at_most
                        : verdict;
    if (!own.losses.empty()) {
      Match fresh{.rule = id, .invocation = index, .at_most = stops(verdict) ? Verdict::block : verdict};
      const auto [wording, is_new] = wordings.try_emplace(verdict, fresh);
      if (is_new) wording->second = worded(context, std::move(fresh), found.whole, writes ? "overwrite" : "delete");
      match = wording->second;
    } else {
      match = worded(context, std::move(match), own, "");
    }
    match.rule = id;
    match.path = &effects[i]->path;
    if (!context.wants(id) && open[i].by_name) match = *open[i].by_name;
    matches.push_back(std::move(match));
  }
}

}  // namespace

Matches judge_by_losses(const RuleContext& context, std::span<const OpenEffect> effects) {
  Matches matches;
  std::optional<evidence::Project> project;
  const auto moves = [](const Effect& effect) { return effect.access == Access::move; };
  const bool has_moves = std::ranges::any_of(context.trace.effects, moves);
  // What is missing now may have been moved there by then.
  std::set<std::string_view> filled;
  for (auto next = effects.begin(); next != effects.end();) {
    const int index = next->effect->invocation;
    const Invocation& invocation = context.trace.at(index);
    const bool may_look =
        context.workspace != nullptr && !invocation.dormant && evidence::is_foreseen(context.inspector, invocation);
    if (may_look && !project) project.emplace(context.inspector, project_tree(context));
    std::vector<OpenEffect> open;
    for (; next != effects.end() && next->effect->invocation == index; ++next) {
      const Effect& effect = *next->effect;
      const bool is_refilled = filled.contains(effect.path.text);
      if (effect.access == Access::write && effect.other != nullptr) filled.insert(effect.path.text);
      if (!may_look) {
        if (next->by_name) matches.push_back(*next->by_name);
      } else if (next->by_name || is_refilled || (has_moves && effect.access == Access::remove) ||
                 !project->is_harmless(effect) || evidence::move_of_found_files(context.trace, effect) != nullptr) {
        open.push_back(*next);
      }
    }
    if (!open.empty()) judge_invocation(context, *project, open, matches);
  }
  return matches;
}

}  // namespace argvet
