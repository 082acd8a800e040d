#include "saves/restore/history.hpp"

#include <algorithm>
#include <set>

#include "paths/paths.hpp"
#include "saves/restore/comparison.hpp"

namespace argvet::saves {
namespace {

bool has_real_loss(const std::vector<Loss>& losses) {
  return std::ranges::find(losses, Loss::Weight::lost, &Loss::weight) != losses.end();
}

/// The worktrees of one repository share their branches and stashes.
std::string ref_key(const Loss& loss) {
  const std::vector<std::string> folders = git_folders_of(loss.top);
  return join(folders.empty() ? loss.top : folders.back(), loss.entry.name);
}

}  // namespace

History::History(Store& store, const Environment& environment)
    : store_(store), places_(environment, store.index()), top_(places_.here()) {
  const bool is_tree = !places_.tree_of(top_).empty();
  saves_ = store.index().saves_within(top_);
  // A linked worktree is often another agent's, and a folder such as home holds other people's projects.
  std::erase_if(saves_, [&](const Save& save) {
    // A project that is gone altogether can only be brought back from outside.
    if (save.home == top_ || !status_of(save.home)) return false;
    return !is_tree || (is_below(save.home, top_) && git_folders_of(save.home).size() > 1);
  });
}

Present& History::present(const std::string& top) {
  return presents_.try_emplace(top, top, places_.state_folder()).first->second;
}

std::vector<Loss> History::losses_in(const Selection& selection, bool with_overwritten_commits) {
  const Save& save = selection.save;
  std::vector<Loss> losses;
  std::set<std::string> refs;
  for (Part part : save.parts) {
    const std::string top = part.area.top;
    if (part.area.kind == Area::Kind::git_folder || (!is_within(save.home, top_) && !is_within(top, top_))) continue;
    if (selection.of_call && !store_.index().is_last_with(save, part)) continue;
    part.area = store_.index().area(part.area.kind, top);
    Comparison comparison(store_, present(top), save, part);
    for (Loss& loss : selection.of_call ? comparison.losses_of_call(with_overwritten_commits)
                                        : comparison.all_differences(!selection.paths.empty())) {
      if (loss.kind >= Loss::Kind::branch && !loss.entry.name.empty() && !refs.insert(ref_key(loss)).second) continue;
      const auto holds_it = [&](const std::string& path) { return is_within(loss.path(), path); };
      if (selection.paths.empty() || std::ranges::any_of(selection.paths, holds_it)) losses.push_back(std::move(loss));
    }
  }
  std::ranges::stable_sort(losses, {}, &Loss::kind);
  return losses;
}

std::vector<Loss> History::losses_in(const Selection& selection) {
  std::vector<Loss> losses = losses_in(selection, true);
  if (has_real_loss(losses))
    std::erase_if(losses, [](const Loss& loss) { return loss.weight == Loss::Weight::incidental; });
  return losses;
}

std::optional<Selection> History::latest_loss(const std::vector<std::string>& paths) {
  for (const Save& save : saves_) {
    if (!save.undone && has_real_loss(losses_in({save, true, paths}, false))) return Selection{save, true, paths};
  }
  // Repeating an undo must not work its way back through ordinary edits.
  for (const Save& save : saves_) {
    if (paths.empty() && (save.undone || save.before_undo)) break;
    if (!losses_in({save, true, paths}).empty()) return Selection{save, true, paths};
  }
  return std::nullopt;
}

}  // namespace argvet::saves
