#include <algorithm>

#include "evidence/files/targets.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/configured_paths.hpp"
#include "rules/places.hpp"

// The configuration's `protected_paths`.
namespace argvet {
namespace {

/// Whether taking away the folder `place` takes something of the area along.
bool holds_part_of(const RuleContext& context, const evidence::Look* look, const Area& area, std::string_view place) {
  const Path whole{.text = area.pattern(), .rooted = true, .has_pattern = true, .spelled = area.pattern()};
  if (look == nullptr) return is_within(whole.fixed_prefix(), place);
  return std::ranges::any_of(
      evidence::entries_named(*look, whole).value_or(std::vector{whole.fixed_prefix()}), [&](const std::string& entry) {
        return is_within(entry, place) && context.workspace->own_entry_at(entry) != Workspace::Entry::missing;
      });
}

/// The places that the effect changes, as far as they can be told.
std::vector<std::string> places_changed(const RuleContext& context, const evidence::Look* look, const Effect& effect) {
  std::vector<std::string> places;
  if (look != nullptr) places = evidence::targets_of(*look, effect).value_or(places);
  if (look == nullptr || effect.path.has_unknown) places.push_back(effect.path.fixed_prefix());
  if (look == nullptr || effect.access >= Access::remove || !effect.path.fixed() || effect.search != nullptr)
    return places;
  // A write goes through a link, and a copy into a folder.
  places.push_back(context.workspace->real_path(effect.path.spelled));
  if (effect.other != nullptr && context.workspace->entry_at(places.back()) == Workspace::Entry::directory)
    places.push_back(normal_path(places.back(), base_name(effect.other->text)));
  return places;
}

bool reaches_area(const RuleContext& context, const evidence::Look* look, const Effect& effect, const Area& area,
                  const std::vector<std::string>& places) {
  // Without a look, a pattern stands for its whole folder, so it is compared as it is.
  const bool is_exact = look != nullptr ? !effect.path.has_unknown : effect.path.fixed();
  const bool takes_all = effect.recursive && effect.access >= Access::remove && is_exact;
  const Path whole{.text = area.pattern(), .rooted = true, .has_pattern = true};
  return (look == nullptr && effect.path.has_pattern && effect.path.may_name(whole.fixed_prefix())) ||
         std::ranges::any_of(places, [&](const std::string& place) {
           return area.holds_place(place) || (takes_all && holds_part_of(context, look, area, place));
         });
}

}  // namespace

Matches check_protected_paths(const RuleContext& context) {
  std::vector<Area> areas;
  for (const ConfiguredPath& path : context.registry.settings().protected_paths) areas.emplace_back(context, path);
  Matches matches;
  if (areas.empty()) return matches;
  for (const Effect& effect : context.trace.effects) {
    if (effect.access < Access::write || effect.access == Access::change || effect.machine != Machine::local ||
        !effect.path.rooted)
      continue;
    context.budget.spend(cost::kPatternTable * areas.size(), effect.word.span);
    std::optional<evidence::Look> look;
    if (context.workspace != nullptr && !context.inspector.is_exhausted())
      look.emplace(context.inspector, effect.invocation);
    const evidence::Look* sight = look ? &*look : nullptr;
    const std::vector<std::string> places = places_changed(context, sight, effect);
    const auto hit = std::ranges::find_if(
        areas, [&](const Area& area) { return reaches_area(context, sight, effect, area, places); });
    if (hit == areas.end()) continue;
    matches.push_back({.rule = rule::kProtectedPath,
                       .invocation = effect.invocation,
                       .detail = concat({"It would ", effect.access >= Access::remove ? "take away" : "write to",
                                         " something in ", shown(context, fixed_path(hit->pattern())), "."}),
                       .path = &effect.path});
  }
  return matches;
}

}  // namespace argvet
