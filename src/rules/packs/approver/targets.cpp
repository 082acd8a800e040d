#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/guard_files.hpp"
#include "rules/packs/approver/protected_paths.hpp"
#include "rules/places.hpp"

namespace argvet {
namespace {

/// What looking at one path costs.
constexpr std::size_t kStepsPerPath = 50;

struct Objection {
  RuleId rule;
  std::string detail;
};
using Judgement = std::optional<Objection>;

bool removes_through_git(const Invocation* invocation) {
  return invocation->runs("git") && invocation->args.operand_is(0, "clean|rm") && invocation->script == nullptr &&
         invocation->machine != Machine::throwaway && !invocation->args.has("-n|--dry-run|--cached");
}

/// Whether it may let a wildcard match hidden names or cross folders.
bool widens_globs(const Invocation* invocation) {
  if (!invocation->runs("shopt") && !(invocation->runs("sh") && invocation->args.has("-O"))) return false;
  return std::ranges::any_of(invocation->argv, [](const Word& word) {
    return !word.known() || word.is("dotglob|globstar|nocaseglob|extglob|globskipdots");
  });
}

/// Where the part of `pattern` ends that spells `folder`, with whatever escapes.
std::size_t end_of_folder(std::string_view pattern, std::string_view folder) {
  std::size_t end = 0;
  for (auto names = folder == "/" ? 0 : std::ranges::count(folder, '/'); names > 0; --names)
    end = pattern.find('/', end + 1);
  return std::min(end, pattern.size());
}

Objection unfixed(const Effect& effect, std::string_view reason) {
  return {rule::kTargetUnfixed, concat({"`", shortened(effect.word.text, 120), "` ", reason, "."})};
}

Objection reaches(std::string_view path) { return {rule::kTargetProtected, concat({"It reaches ", path, "."})}; }

class TargetCheck {
 public:
  explicit TargetCheck(const RuleContext& context)
      : context_(context),
        tree_(project_tree(context).empty() ? "" : real(project_tree(context))),
        protected_(context.request.environment, context.registry.settings().files, tree_, context.workspace),
        wide_globs_(std::ranges::any_of(context.trace.invocations, widens_globs) ||
                    contains(context.request.command, "GLOBIGNORE")) {
    for (const Effect& effect : context.trace.effects) {
      if (makes_link(effect)) links_.push_back({&effect, own_place(landing_place(effect, effect.path.spelled))});
    }
  }

  Matches run() {
    Matches matches;
    for (const Effect& effect : context_.trace.effects) {
      if (!changes_a_file(effect) || context_.trace.at(effect.invocation).script != nullptr) continue;
      if (Judgement objection = judge(effect)) {
        matches.push_back({objection->rule, effect.invocation, std::move(objection->detail), effect.word.span});
      }
    }
    for (const Invocation* invocation : context_.trace.invocations) {
      if (!removes_through_git(invocation)) continue;
      if (Judgement objection = judge_repository(*invocation)) {
        matches.push_back({objection->rule, invocation->index, std::move(objection->detail)});
      }
    }
    return matches;
  }

 private:
  struct Link {
    const Effect* maker;
    std::string place;
  };

  std::string real(std::string_view path) const {
    if (context_.workspace == nullptr) return normal_path("/", path);
    context_.budget.spend(kStepsPerPath, {});
    // A folder that the line has yet to make hides from the first pass where its `..` leads.
    const std::string resolved = context_.workspace->real_path(path);
    return contains(path, "/..") ? context_.workspace->real_path(resolved) : resolved;
  }

  /// Where the entry itself is, even if it is a link.
  std::string own_place(std::string_view path) const { return normal_path(real(parent_of(path)), base_name(path)); }

  /// Only the workspace shows that the last operand of `cp a b` is a folder, so that the copy is `b/a`.
  std::string landing_place(const Effect& effect, std::string_view spelled) const {
    const Invocation& invocation = context_.trace.at(effect.invocation);
    const bool may_enter = effect.other != nullptr && !removes(effect) && invocation.has(Trait::targets_folder) &&
                           !invocation.args.has("-T|--no-target-directory|-n") &&
                           effect.word.text == invocation.args.operands.back().text;
    if (!may_enter || context_.workspace == nullptr ||
        context_.workspace->entry_at(spelled) != Workspace::Entry::directory) {
      return std::string(spelled);
    }
    return concat({spelled, "/", base_name(effect.other->spelled)});
  }

  bool makes_link(const Effect& effect) const {
    if (effect.other == nullptr || removes(effect) || !effect.path.fixed()) return false;
    const Invocation& invocation = context_.trace.at(effect.invocation);
    if (invocation.has(Trait::links_files) ||
        (invocation.runs("cp") && invocation.args.has("-s|-l|--symbolic-link|--link"))) {
      return true;
    }
    const bool keeps_links = invocation.runs("mv") || effect.recursive || invocation.args.has("-P|-d");
    return keeps_links && context_.workspace != nullptr && effect.other->fixed() &&
           context_.workspace->own_entry_at(effect.other->text) == Workspace::Entry::link;
  }

  /// Whether the effect may pass through a link that an earlier part of the line makes at or above `place`, or, with
  /// `or_below`, below it.
  bool meets_new_link(const Effect& effect, std::string_view place, bool or_below) const {
    context_.budget.spend(links_.size(), effect.word.span);
    return std::ranges::any_of(links_, [&](const Link& link) {
      const bool earlier = link.maker < &effect || context_.trace.at(effect.invocation).out_of_order;
      if (!earlier || link.maker->invocation == effect.invocation) return false;
      if (place == link.place) return or_below || follows_link(effect);
      return is_below(place, link.place) || (or_below && is_below(link.place, place));
    });
  }

  bool follows_link(const Effect& effect) const {
    return effect.path.trailing_slash || (!removes(effect) && !makes_link(effect));
  }

  bool is_scratch(std::string_view place) const {
    const Environment& environment = context_.request.environment;
    // A home directory may lie in the temporary directory, and is no scratch space for that.
    if (is_within(place, real(environment.home)) && !is_within(environment.temp_dir, environment.home)) return false;
    return is_temporary(fixed_path(place), environment) || is_below(place, real(environment.temp_dir));
  }

  Judgement judge(const Effect& effect) const {
    const Path& path = effect.path;
    if (effect.machine != Machine::local) {
      if (removes(effect)) return Objection{rule::kRemovalOutsideTree, "It removes files on another machine."};
      if (!path.fixed()) return unfixed(effect, "is a path on another machine that is not known in advance");
      return protected_.covers(path.text) ? Judgement(reaches(path.text)) : std::nullopt;
    }
    if (!path.rooted || path.has_unknown) return judge_unknown(effect);
    if (path.has_pattern) return judge_pattern(effect);
    return effect.search != nullptr ? judge_search(effect) : judge_place(effect, landing_place(effect, path.spelled));
  }

  /// git finds for itself what to remove, but only in the working tree where it runs.
  Judgement judge_repository(const Invocation& git) const {
    const Path directory = git.directory_after("-C|--work-tree", context_.arena, context_.request.environment);
    if (is_temporary(directory, context_.request.environment) && !directory.fixed()) return std::nullopt;
    if (!directory.fixed()) return Objection{rule::kTargetUnfixed, "The repository is not known in advance."};
    const std::string place = real(directory.spelled);
    if (git.machine == Machine::local && (is_within(place, tree_) || is_scratch(place))) return std::nullopt;
    return Objection{rule::kRemovalOutsideTree, concat({"It removes files in ", place, "."})};
  }

  Judgement judge_unknown(const Effect& effect) const {
    const Path& path = effect.path;
    const bool lost = context_.trace.at(effect.invocation).directory.has_unknown && !effect.word.text.starts_with('/');
    if (!path.rooted || lost || !has_only_tame_unknowns(effect.word) || effect.search != nullptr) {
      return unfixed(
          effect, effect.word.known() ? "lies in a directory that is not known in advance" : "is not known in advance");
    }
    const bool stays = !contains(effect.word.text, "..") && !protected_.covers(path.text);
    return stays && is_temporary(path, context_.request.environment) ? std::nullopt : judge_pattern(effect);
  }

  Judgement judge_search(const Effect& effect) const {
    const std::string folder = real(effect.path.spelled);
    if (protected_.covers(folder)) return reaches(folder);
    if (const auto held = protected_.below(folder, true)) return unfixed(effect, "is searched, and holds " + *held);
    if (!is_within(folder, tree_)) return unfixed(effect, "is searched, and lies outside the working tree");
    if (meets_new_link(effect, folder, true)) return unfixed(effect, "holds a link that the line makes");
    return std::nullopt;
  }

  Judgement judge_pattern(const Effect& effect) const {
    const std::string prefix = effect.path.fixed_prefix();
    const std::string folder = real(prefix);
    const std::string_view wildcards = effect.path.text.substr(end_of_folder(effect.path.text, prefix));
    // In `cp *.txt /tmp`, the pattern stands for the names of the copies.
    const bool copies_to_scratch = effect.other != nullptr && !removes(effect) && is_scratch(folder + "/copy");
    if (!is_within(folder, tree_) && !copies_to_scratch)
      return unfixed(effect, "is a pattern outside the working tree");
    if (wide_globs_ || effect.path.globbing != GlobOptions{})
      return unfixed(effect, "is a pattern, and the line changes what patterns match");
    if (contains(effect.path.spelled, "/..") && !climbs_only_at_start(effect.word.text)) {
      return unfixed(effect, "is a pattern with `..` in it");
    }
    if (meets_new_link(effect, folder, true)) return unfixed(effect, "may match a link that the line makes");
    if (protected_.covers(concat({folder, wildcards}))) return reaches(concat({folder, wildcards}));
    if (const auto match = protected_.matched_by(concat({escape_glob(folder), wildcards}))) return reaches(*match);
    if (wildcards.empty()) return judge_place(effect, folder);
    return context_.workspace == nullptr ? std::nullopt : judge_matches(effect, folder, wildcards.substr(1));
  }

  static bool climbs_only_at_start(std::string_view text) {
    while (text.starts_with("../")) text.remove_prefix(3);
    return !contains(text, "..");
  }

  Judgement judge_matches(const Effect& effect, const std::string& folder, std::string_view pattern) const {
    const auto list = [&](const std::string& each) {
      auto children = context_.workspace->children_of(each).value_or(std::vector<Workspace::Child>{});
      context_.budget.spend(cost::kLookup * children.size(), effect.word.span);
      return children;
    };
    const auto matches = expand_glob(concat({escape_glob(folder), "/", pattern}), effect.path.globbing, list);
    for (const std::string& path : matches.value_or(std::vector<std::string>())) {
      if (context_.workspace->own_entry_at(path) == Workspace::Entry::missing) continue;
      if (Judgement objection = judge_place(effect, path)) return objection;
    }
    return std::nullopt;
  }

  Judgement judge_place(const Effect& effect, std::string_view spelled) const {
    const std::string own = own_place(spelled);
    const std::string place = follows_link(effect) ? real(spelled) : own;
    if (meets_new_link(effect, own, false)) return unfixed(effect, "leads through a link that the line makes");
    for (const std::string& reached : {own, place}) {
      if (protected_.covers(reached)) return reaches(reached);
    }
    if (makes_link(effect) && !context_.trace.at(effect.invocation).args.has("-s|--symbolic") &&
        effect.other->fixed()) {
      // A hard link cannot be told from its file later on.
      if (const std::string source = real(effect.other->spelled); protected_.covers(source)) return reaches(source);
    }
    if (effect.recursive || removes(effect) || makes_link(effect)) {
      const auto held = protected_.below(place, effect.access >= Access::remove);
      // An archive or a patch names its own files.
      if (held && effect.access == Access::edit && effect.other == nullptr) {
        return unfixed(effect, concat({"gets files that the line does not list, and one could be ", *held}));
      }
      if (held) return reaches(*held);
    }
    if (removes(effect) && !is_within(place, tree_) && !is_scratch(place)) {
      return Objection{rule::kRemovalOutsideTree, concat({"It removes ", place, "."})};
    }
    return std::nullopt;
  }

  const RuleContext& context_;
  std::string tree_;
  ProtectedPaths protected_;
  bool wide_globs_;
  std::vector<Link> links_;
};

}  // namespace

Matches check_targets(const RuleContext& context) {
  if (!context.wants(rule::kTargetUnfixed) && !context.wants(rule::kTargetProtected) &&
      !context.wants(rule::kRemovalOutsideTree))
    return {};
  if (std::ranges::any_of(context.trace.effects, changes_a_file) ||
      std::ranges::any_of(context.trace.invocations, removes_through_git)) {
    return TargetCheck(context).run();
  }
  return {};
}

}  // namespace argvet
