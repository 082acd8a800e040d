#include "rules/losses.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "evidence/files/disposable.hpp"
#include "evidence/look.hpp"
#include "paths/paths.hpp"
#include "rules/configured_paths.hpp"

namespace argvet {
namespace {

using evidence::Assessment;
using evidence::Doubt;
using evidence::Stake;

constexpr std::size_t kMostLabels = 3;
constexpr std::size_t kMostRescueBytes = 600;

bool is_saving(const RuleContext& context) { return context.request.saved_work != nullptr; }

bool is_grave(const Stake& stake) {
  return stake.outside_project || stake.kind <= Stake::Kind::git_file ||
         (stake.kind < Stake::Kind::commits && evidence::is_precious(stake.path));
}

Verdict verdict_of(const RuleContext& context, const Stake& stake, Verdict named_unsaved) {
  if (is_saving(context) && !stake.standing.saved) return Verdict::ask;
  if (stake.kind < Stake::Kind::commits && is_protected(context, stake.path)) return Verdict::ask;
  if (stake.standing.own) return stake.named ? Verdict::allow : Verdict::warn;
  if (!stake.named || is_grave(stake)) return Verdict::ask;
  return stake.standing.saved ? Verdict::warn : named_unsaved;
}

Verdict verdict_of(const RuleContext& context, const Assessment& found, Defaults defaults) {
  switch (found.doubt) {
    case Doubt::none: return Verdict::allow;
    case Doubt::earlier_program: return found.sweeps ? std::min(defaults.blind, Verdict::warn) : Verdict::allow;
    case Doubt::earlier_write: return is_saving(context) && !found.sweeps ? Verdict::allow : defaults.blind;
    case Doubt::unclear: return defaults.blind;
    case Doubt::look_failed: break;
  }
  return Verdict::ask;
}

bool is_all_saved(const Assessment& found) {
  return std::ranges::all_of(found.stakes, [](const Stake& stake) { return stake.standing.saved; });
}

/// Those that matter most come first: what stops the command, secrets, changes to tracked files.
std::vector<const Stake*> ranked(const RuleContext& context, const std::vector<Stake>& stakes) {
  using Rank = std::tuple<bool, bool, bool, Stake::Kind, std::size_t>;
  std::vector<std::pair<Rank, const Stake*>> ranks;
  for (const Stake& stake : stakes) {
    const bool is_unsaved = is_saving(context) && !stake.standing.saved;
    ranks.push_back({{!is_unsaved, stake.standing.own, !is_grave(stake), stake.kind, ranks.size()}, &stake});
  }
  std::ranges::sort(ranks);
  std::vector<const Stake*> sorted;
  sorted.reserve(ranks.size());
  for (const auto& [rank, stake] : ranks) sorted.push_back(stake);
  return sorted;
}

Stake::Kind group_of(const Stake* stake) {
  return stake->kind == Stake::Kind::ignored ? Stake::Kind::untracked : stake->kind;
}

/// The stakes are of one group.
std::string phrase_for(const RuleContext& context, const std::vector<const Stake*>& stakes) {
  const Stake::Kind group = group_of(stakes.front());
  if (group >= Stake::Kind::commits) {
    std::string labels;
    for (std::size_t i = 0; i < std::min(stakes.size(), kMostLabels); ++i)
      labels += (i == 0 ? "" : ", ") + stakes[i]->label;
    return stakes.size() <= kMostLabels
               ? labels
               : concat({labels, " and ", std::to_string(stakes.size() - kMostLabels), " more"});
  }
  std::vector<std::string> paths;
  paths.reserve(stakes.size());
  for (const Stake* stake : stakes)
    paths.emplace_back(group == Stake::Kind::repository ? parent_of(stake->path) : stake->path);
  const std::string list = evidence::listed(context.inspector, paths);
  if (group == Stake::Kind::repository) return "the repository in " + list;
  if (group == Stake::Kind::git_file) return "git's own " + list;
  return group == Stake::Kind::changes ? "uncommitted changes in " + list : list + ", of which git has no copy";
}

std::string phrases_for(const RuleContext& context, std::vector<const Stake*> stakes) {
  std::string text;
  while (!stakes.empty()) {
    const Stake::Kind group = group_of(stakes.front());
    const auto rest =
        std::stable_partition(stakes.begin(), stakes.end(), [&](const Stake* each) { return group_of(each) == group; });
    text += (text.empty() ? "" : ", and ") + phrase_for(context, {stakes.begin(), rest});
    stakes.erase(stakes.begin(), rest);
  }
  return text;
}

std::string advice_for(const Assessment& found, Verdict verdict) {
  if (is_all_saved(found) && !stops(verdict)) return std::string(kUndoAdvice);
  if (found.rescue.empty() || found.rescue.size() > kMostRescueBytes) return "Ask the user whether that may go.";
  return concat({"Save it first, by starting the same line with `", found.rescue, " &&`; or ask the user."});
}

Match worded_without_stakes(Match match, const Assessment& found) {
  if (found.doubt == Doubt::look_failed) {
    match.detail = "argvet could not check what would be lost.";
    match.successor = "Ask the user, or narrow it down to fewer files.";
    match.replaces_why = true;
  } else if (found.doubt == Doubt::earlier_program) {
    match.detail = "No unsaved work is at stake now, but an earlier program on the line may make some.";
    match.successor = "Run it as a command of its own, to have it checked.";
    match.replaces_why = true;
  } else if (found.doubt == Doubt::none || !stops(match.at_most)) {
    match.replaces_why = !found.held_by_git.empty();
    if (match.replaces_why) {
      match.detail = found.held_by_git;
      match.successor = "Go on if that is meant.";
    }
  }
  return match;
}

}  // namespace

Verdict verdict_for(const RuleContext& context, const Assessment& found, Defaults defaults) {
  Verdict verdict = Verdict::allow;
  for (const Stake& stake : found.stakes)
    verdict = std::max(verdict, verdict_of(context, stake, defaults.named_unsaved));
  if (found.overstated) verdict = std::min(verdict, std::max(defaults.blind, Verdict::warn));
  if (!found.held_by_git.empty() && found.sweeps) verdict = std::max(verdict, std::min(defaults.blind, Verdict::warn));
  verdict = std::max(verdict, verdict_of(context, found, defaults));
  // The approver refuses any finding, but `argvet undo` stands behind this warning.
  const bool is_covered = is_saving(context) && is_all_saved(found) && found.doubt <= Doubt::earlier_write;
  return verdict == Verdict::warn && is_covered && context.request.mode == Mode::approver ? Verdict::allow : verdict;
}

Match worded(const RuleContext& context, Match match, const Assessment& found, std::string_view verb) {
  if (found.stakes.empty()) return worded_without_stakes(std::move(match), found);
  std::vector<const Stake*> stakes = ranked(context, found.stakes);
  match.detail = concat({found.overstated ? "It may " : "It would ", verb, " ", phrases_for(context, stakes), ". "});
  match.successor = advice_for(found, match.at_most);
  if (!is_all_saved(found)) {
    std::erase_if(stakes, [](const Stake* stake) { return stake->standing.saved; });
    match.detail += !is_saving(context) ? "No copy is saved."
                    : stakes.size() == found.stakes.size()
                        ? "argvet could not save a copy."
                        : concat({"argvet could not save ", phrases_for(context, stakes), "."});
    return match;
  }
  const bool is_complete = found.doubt <= Doubt::earlier_program;
  match.detail += is_complete ? "A copy is saved, which `argvet undo` brings back."
                              : "A copy is saved, which `argvet undo` brings back, but more may be at stake by then.";
  match.replaces_why = true;
  match.recoverable = is_complete && std::ranges::none_of(found.stakes, [&](const Stake& stake) {
                        return stake.outside_project || is_protected(context, stake.path);
                      });
  return match;
}

}  // namespace argvet
