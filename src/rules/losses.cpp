#include "rules/losses.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "evidence/look.hpp"
#include "paths/classes.hpp"
#include "paths/paths.hpp"
#include "rules/configured_paths.hpp"

namespace argvet {
namespace {

using evidence::Assessment;
using evidence::Doubt;
using evidence::Loss;

constexpr std::size_t kMostLabels = 3;
constexpr std::size_t kMostRescueBytes = 600;

bool is_saving(const RuleContext& context) { return context.request.saved_work != nullptr; }

bool is_grave(const Loss& loss) {
  return loss.outside_project || loss.kind <= Loss::Kind::git_file ||
         (loss.kind < Loss::Kind::commits && is_precious(loss.path));
}

Verdict verdict_of(const RuleContext& context, const Loss& loss, Verdict named_unsaved) {
  if (is_saving(context) && !loss.status.saved) return Verdict::ask;
  if (loss.kind < Loss::Kind::commits && is_protected(context, loss.path)) return Verdict::ask;
  if (loss.status.own) return loss.named ? Verdict::allow : Verdict::warn;
  if (!loss.named || is_grave(loss)) return Verdict::ask;
  return loss.status.saved ? Verdict::warn : named_unsaved;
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
  return std::ranges::all_of(found.losses, [](const Loss& loss) { return loss.status.saved; });
}

/// Those that matter most come first: what stops the command, secrets, changes to tracked files.
std::vector<const Loss*> ranked(const RuleContext& context, const std::vector<Loss>& losses) {
  using Rank = std::tuple<bool, bool, bool, Loss::Kind, std::size_t>;
  std::vector<std::pair<Rank, const Loss*>> ranks;
  for (const Loss& loss : losses) {
    const bool is_unsaved = is_saving(context) && !loss.status.saved;
    ranks.push_back({{!is_unsaved, loss.status.own, !is_grave(loss), loss.kind, ranks.size()}, &loss});
  }
  std::ranges::sort(ranks);
  std::vector<const Loss*> sorted;
  sorted.reserve(ranks.size());
  for (const auto& [rank, loss] : ranks) sorted.push_back(loss);
  return sorted;
}

Loss::Kind group_of(const Loss* loss) { return loss->kind == Loss::Kind::ignored ? Loss::Kind::untracked : loss->kind; }

/// The losses are of one group.
std::string phrase_for(const RuleContext& context, const std::vector<const Loss*>& losses) {
  const Loss::Kind group = group_of(losses.front());
  if (group >= Loss::Kind::commits) {
    std::string labels;
    for (std::size_t i = 0; i < std::min(losses.size(), kMostLabels); ++i)
      labels += (i == 0 ? "" : ", ") + losses[i]->label;
    return losses.size() <= kMostLabels
               ? labels
               : concat({labels, " and ", std::to_string(losses.size() - kMostLabels), " more"});
  }
  std::vector<std::string> paths;
  paths.reserve(losses.size());
  for (const Loss* loss : losses)
    paths.emplace_back(group == Loss::Kind::repository ? parent_of(loss->path) : loss->path);
  const std::string list = evidence::listed(context.inspector, paths);
  if (group == Loss::Kind::repository) return "the repository in " + list;
  if (group == Loss::Kind::git_file) return "git's own " + list;
  return group == Loss::Kind::changes ? "uncommitted changes in " + list : list + ", of which git has no copy";
}

std::string phrases_for(const RuleContext& context, std::vector<const Loss*> losses) {
  std::string text;
  while (!losses.empty()) {
    const Loss::Kind group = group_of(losses.front());
    const auto rest =
        std::stable_partition(losses.begin(), losses.end(), [&](const Loss* each) { return group_of(each) == group; });
    text += (text.empty() ? "" : ", and ") + phrase_for(context, {losses.begin(), rest});
    losses.erase(losses.begin(), rest);
  }
  return text;
}

std::string advice_for(const Assessment& found, Verdict verdict) {
  if (is_all_saved(found) && !stops(verdict)) return std::string(kUndoAdvice);
  if (found.rescue.empty() || found.rescue.size() > kMostRescueBytes) return "Ask the user whether that may go.";
  return concat({"Save it first, by starting the same line with `", found.rescue, " &&`; or ask the user."});
}

Match worded_without_losses(Match match, const Assessment& found) {
  if (found.doubt == Doubt::look_failed) {
    match.detail = "argvet could not check what would be lost.";
    match.successor = "Ask the user, or narrow it down to fewer files.";
    match.replaces_why = true;
  } else if (found.doubt == Doubt::earlier_program) {
    match.detail = "It would destroy no work now, but an earlier program on the line may make some.";
    match.successor = "Run it as a command of its own, to have it checked.";
    match.replaces_why = true;
  } else if (found.doubt == Doubt::none || !stops(match.at_most)) {
    match.replaces_why = !found.held_by_git.empty();
    if (match.replaces_why) {
      match.detail = found.held_by_git;
      match.successor = "Leave this step out, unless it was meant.";
    }
  }
  return match;
}

}  // namespace

Verdict verdict_for(const RuleContext& context, const Assessment& found, Defaults defaults) {
  Verdict verdict = Verdict::allow;
  for (const Loss& loss : found.losses) verdict = std::max(verdict, verdict_of(context, loss, defaults.named_unsaved));
  if (found.overstated) verdict = std::min(verdict, std::max(defaults.blind, Verdict::warn));
  if (!found.held_by_git.empty() && found.sweeps) verdict = std::max(verdict, std::min(defaults.blind, Verdict::warn));
  verdict = std::max(verdict, verdict_of(context, found, defaults));
  // The approver refuses any finding, but `argvet undo` stands behind this warning.
  const bool is_covered = is_saving(context) && is_all_saved(found) && found.doubt <= Doubt::earlier_write;
  return verdict == Verdict::warn && is_covered && context.request.mode == Mode::approver ? Verdict::allow : verdict;
}

Match worded(const RuleContext& context, Match match, const Assessment& found, std::string_view verb) {
  if (found.losses.empty()) return worded_without_losses(std::move(match), found);
  std::vector<const Loss*> losses = ranked(context, found.losses);
  match.detail = concat({found.overstated ? "It may " : "It would ", verb, " ", phrases_for(context, losses), ". "});
  match.successor = advice_for(found, match.at_most);
  if (!is_all_saved(found)) {
    std::erase_if(losses, [](const Loss* loss) { return loss->status.saved; });
    match.detail += !is_saving(context) ? "No copy is saved."
                    : losses.size() == found.losses.size()
                        ? "argvet could not save a copy."
                        : concat({"argvet could not save ", phrases_for(context, losses), "."});
    return match;
  }
  const bool is_complete = found.doubt <= Doubt::earlier_program;
  match.detail += is_complete ? "A copy is saved, which `argvet undo` brings back."
                              : "A copy is saved, which `argvet undo` brings back, but the line may destroy more.";
  match.replaces_why = true;
  match.recoverable = is_complete && std::ranges::none_of(found.losses, [&](const Loss& loss) {
                        return loss.outside_project || is_protected(context, loss.path);
                      });
  return match;
}

}  // namespace argvet
