#include "rules/exceptions.hpp"

#include <algorithm>

#include "paths/glob.hpp"
#include "rules/configured_paths.hpp"

namespace argvet {
namespace {

bool starts_with_words(const Invocation& invocation, Strings prefix) {
  if (prefix.empty()) return true;
  if (invocation.argv.size() < prefix.size() || invocation.argv.front().has(Part::Kind::unknown)) return false;
  if (!glob_matches(prefix.front(), contains(prefix.front(), '/') ? invocation.argv.front().text : invocation.name)) {
    return false;
  }
  return std::equal(prefix.begin() + 1, prefix.end(), invocation.argv.begin() + 1,
                    [](std::string_view wanted, const Word& word) {
                      return !word.has(Part::Kind::unknown) && glob_matches(wanted, word.text);
                    });
}

}  // namespace

bool covers(const RuleContext& context, const Exception& exception, const Match& match) {
  if (exception.rule != match.rule.text()) return false;
  if (match.invocation < 0) return exception.argv.empty() && exception.path.empty();
  const Invocation& invocation = context.trace.at(match.invocation);
  if (!starts_with_words(invocation, exception.argv)) return false;
  if (exception.exact && invocation.argv.size() != exception.argv.size()) return false;
  if (exception.path.empty()) return true;
  if (invocation.machine != Machine::local) return false;
  context.budget.spend(cost::kPatternTable, invocation.span);
  const Area area(context, {exception.path, exception.folder});
  return match.path != nullptr ? area.holds(*match.path) : area.holds(invocation);
}

}  // namespace argvet
