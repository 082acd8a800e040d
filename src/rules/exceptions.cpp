#include "rules/exceptions.hpp"

#include <algorithm>

#include "paths/glob.hpp"
#include "rules/configured_paths.hpp"

namespace argvet {
namespace {

bool starts_with_words(const Invocation& invocation, Strings prefix, const Area* area) {
  if (prefix.empty()) return true;
  if (invocation.argv.size() < prefix.size() || invocation.argv.front().has(Part::Kind::unknown)) return false;
  if (!glob_matches(prefix.front(), contains(prefix.front(), '/') ? invocation.argv.front().text : invocation.name)) {
    return false;
  }
  return std::equal(prefix.begin() + 1, prefix.end(), invocation.argv.begin() + 1,
                    [&](std::string_view wanted, const Word& word) {
                      return !word.has(Part::Kind::unknown) &&
                             (glob_matches(wanted, word.text) ||
                              (area != nullptr && glob_matches(wanted, area->in_own_tree(word.text))));
                    });
}

}  // namespace

bool covers(const RuleContext& context, const Exception& exception, const Match& match) {
  if (exception.rule != match.rule.text()) return false;
  if (match.invocation < 0) return exception.argv.empty() && exception.path.empty();
  const Invocation& invocation = context.trace.at(match.invocation);
  if (exception.exact && invocation.argv.size() != exception.argv.size()) return false;
  if (exception.path.empty()) return starts_with_words(invocation, exception.argv, nullptr);
  if (invocation.machine != Machine::local) return false;
  context.budget.spend(cost::kPatternTable, invocation.span);
  Area area(context, {exception.path, exception.folder});
  const std::string place = (match.path != nullptr ? *match.path : invocation.directory).fixed_prefix();
  if (Workspace* workspace = context.workspace; workspace != nullptr && !place.empty()) {
    if (const auto tree = workspace->working_tree_of(workspace->real_path(place))) area.extend_to_worktree(*tree);
  }
  if (!starts_with_words(invocation, exception.argv, &area)) return false;
  return match.path != nullptr ? area.holds(*match.path) : area.holds(invocation);
}

}  // namespace argvet
