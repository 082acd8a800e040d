#include "rules/exceptions.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"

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

/// What an exception's `path` names, and everything below that.
class Area {
 public:
  Area(const RuleContext& context, const Exception& exception) : context_(context) {
    const bool from_home = exception.path == "~" || exception.path.starts_with("~/");
    const std::string_view start = from_home                   ? context.request.environment.home
                                   : !exception.folder.empty() ? exception.folder
                                                               : context.inspector.working_tree();
    pattern_ = normal_path(escape_glob(start), from_home ? concat({".", exception.path.substr(1)}) : exception.path);
    const std::string folder = Path{.text = pattern_, .rooted = true, .has_pattern = true}.fixed_prefix();
    const std::size_t end = std::min(escape_glob(folder).size(), pattern_.size());
    real_pattern_ = normal_path("/", concat({escape_glob(real(folder)), "/", pattern_.substr(end)}));
  }

  bool holds(const Path& path) const {
    if (!path.rooted || path.has_unknown) return false;
    if (!path.has_pattern) return holds_place(real(path.spelled));
    // A wildcard before a slash may match a link that leads out.
    const std::string folder = path.fixed_prefix();
    if (path.trailing_slash || contains(path.spelled, "/..") || parent_of(path.text) != escape_glob(folder))
      return false;
    return path.text == pattern_ || holds_place(real(folder));
  }

  /// For a rule that is about no file: the program runs here, and is given nothing that may lead elsewhere.
  bool holds(const Invocation& invocation) const {
    const auto stays = [&](const Word& word) {
      context_.budget.spend(cost::kRecord, word.span);
      return holds(resolve(context_.arena, word, invocation.directory, context_.request.environment));
    };
    const auto option_stays = [&](const Option& option) { return option.value == nullptr || stays(*option.value); };
    return holds(invocation.directory) && std::ranges::all_of(invocation.args.operands, stays) &&
           std::ranges::all_of(invocation.args.options, option_stays) &&
           std::ranges::all_of(invocation.args.globals, option_stays) &&
           std::ranges::all_of(invocation.environment, [&](const Assignment& each) { return stays(each.value); });
  }

 private:
  std::string real(std::string_view path) const {
    return context_.workspace != nullptr ? context_.workspace->real_path(path) : normal_path("/", path);
  }

  bool holds_place(std::string_view place) const {
    for (; !glob_matches_path(real_pattern_, place); place = parent_of(place)) {
      if (place == "/") return false;
    }
    return true;
  }

  const RuleContext& context_;
  std::string pattern_;
  /// With the links before its first wildcard resolved.
  std::string real_pattern_;
};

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
  const Area area(context, exception);
  return match.path != nullptr ? area.holds(*match.path) : area.holds(invocation);
}

}  // namespace argvet
