#include <utility>
#include <vector>

#include "evidence/files/overwrites.hpp"
#include "rules/checks.hpp"
#include "rules/packs/files/losses.hpp"
#include "rules/packs/files/vital_files.hpp"
#include "rules/places.hpp"

namespace argvet {
namespace {

Match vital_file_match(const RuleContext& context, RuleId id, const Effect& effect) {
  const bool removes = effect.access == Access::remove;
  Match match{.rule = id,
              .invocation = effect.invocation,
              .detail = concat({"It would ", removes ? "remove " : "overwrite ", shown(context, effect.path), "."}),
              .path = &effect.path};
  if (removes && id != rule::kWriteRawDevice) match.successor = "Edit the lines that need to change, or ask the user.";
  return match;
}

}  // namespace

Matches check_overwrites(const RuleContext& context) {
  Matches matches;
  std::vector<OpenEffect> open;
  for (const Effect& effect : context.trace.effects) {
    if (const std::optional<RuleId> broken = vital_file_rule(context, effect)) {
      matches.push_back(vital_file_match(context, *broken, effect));
    } else if (effect.access == Access::write && effect.machine == Machine::local && effect.path.rooted &&
               (!effect.path.has_unknown || evidence::move_of_found_files(context.trace, effect) != nullptr)) {
      open.push_back({&effect});
    }
  }
  for (Match& match : judge_by_losses(context, open)) matches.push_back(std::move(match));
  return matches;
}

}  // namespace argvet
