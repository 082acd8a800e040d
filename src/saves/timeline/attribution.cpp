#include "saves/timeline/attribution.hpp"

#include <algorithm>

#include "paths/classes.hpp"

namespace argvet::saves {
namespace {

/// For a file that is gone, when its folder last changed.
Time time_of_change(std::string path) {
  while (path != "/" && !status_of(path)) path = std::string(parent_of(path));
  return status_of(path).value_or(FileStatus()).changed;
}

}  // namespace

Attribution::Attribution(const Trees& trees, std::vector<Step>& open, const Step* ending, std::deque<Receipt>& receipts,
                         Step& outside)
    : trees_(trees), ending_(ending), outside_(outside) {
  for (Step& step : open) calls_.push_back({&step, TargetMap(step.targets)});
  for (Receipt& receipt : receipts) {
    std::set<Key> keys;
    for (Key key : receipt.written) {
      // The folders above a file are made and removed with it.
      while (keys.insert(key).second && key.is_file() && !key.name.empty()) key.name = std::string(folder_of(key.name));
    }
    reversals_.emplace(reversals_.begin(), &receipt.step, std::move(keys));
  }
}

Step* Attribution::reversal_behind(const Key& key) {
  for (const auto& [step, keys] : reversals_) {
    if (keys.contains(key)) return step;
  }
  return nullptr;
}

bool Attribution::names(const Candidate& candidate, const Finding& finding, Footprint::Action least) const {
  const Change& change = finding.change;
  if (change.key.kind != Key::Kind::head && change.key.kind != Key::Kind::staged) {
    const bool is_folder = S_ISDIR(change.before.mode) || S_ISDIR(change.after.mode) || !change.key.is_file();
    if (candidate.targets.around(finding.path) >= least || (is_folder && candidate.targets.reaches_into(finding.path)))
      return true;
  }
  return !change.key.is_file() && std::ranges::any_of(finding.view->repositories, [&](Id repository) {
    const std::string& folder = trees_[repository].top;
    return candidate.targets.around(folder) > Footprint::Action::mention || candidate.targets.reaches_into(folder);
  });
}

bool Attribution::may_explain(const Candidate& candidate, const Finding& finding) {
  const Step& step = *candidate.step;
  if (step.is_exact || step.phase != Step::Phase::open) return false;
  const Change& change = finding.change;
  if (finding.view->tree.kind == Tree::Kind::elsewhere) return names(candidate, finding, Footprint::Action::mention);
  if (std::ranges::count(step.trees, change.key.tree) == 0) return false;
  if (&step != ending_ && time_now() - step.time > kLongestCall &&
      time_of_change(finding.path) - step.time > kLongestCall)
    return false;
  const bool is_database = change.key.is_file() && (change.after.is_database() || argvet::is_database(finding.path));
  return !is_database || change.after.is_absent() || candidate.targets.at(finding.path) ||
         writers_.of(finding.path, true).empty();
}

void Attribution::assign(Finding& finding) {
  finding.targets = &no_targets_;
  finding.step = reversal_behind(finding.change.key);
  if (finding.step != nullptr) return;

  // The better a call accounts for it, the higher its rank.
  std::vector<const Candidate*> best;
  int best_rank = 1;
  for (const Candidate& candidate : calls_) {
    const Step& step = *candidate.step;
    // Calls that are announced together run within moments.
    if (step.phase == Step::Phase::overdue && time_now() - step.time > kMinute) continue;
    const bool is_at_home = step.home == finding.change.key.tree;
    const int rank = names(candidate, finding, Footprint::Action::create) ? (step.phase == Step::Phase::open ? 5 : 4)
                     : !may_explain(candidate, finding)                   ? 0
                     : candidate.targets.at(finding.path)                 ? 3
                                                                          : (is_at_home ? 2 : 1);
    if (rank > best_rank) best.clear();
    if (rank >= best_rank) best.push_back(&candidate);
    best_rank = std::max(best_rank, rank);
  }
  finding.step = &outside_;
  for (const Candidate* candidate : best) {
    const Author& author = candidate->step->author;
    if (candidate == best.front()) finding.author = author;
    if (author.subagent != finding.author.subagent) finding.author.subagent.clear();
    if (author.conversation != best.front()->step->author.conversation) finding.change.is_shared = true;
    if (finding.change.is_shared) finding.author = {};
    if (finding.step == ending_) continue;
    finding.step = candidate->step;
    finding.targets = &candidate->targets;
  }
}

}  // namespace argvet::saves
