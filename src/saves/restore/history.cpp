#include "saves/restore/history.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "saves/timeline/attribution.hpp"
#include "saves/timeline/overlap.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {

Deadline patient_deadline() { return std::chrono::steady_clock::now() + std::chrono::minutes(2); }

History::History(Timeline& timeline, const PathSet& paths) : timeline_(timeline) {
  const std::string& cwd = trees().cwd();
  const std::string top = trees().top_around(cwd);
  top_ = top.empty() ? cwd : top;
  home_ = trees().find(top.empty() ? Tree::Kind::place : Tree::Kind::working, top_);
  // Branches and stashes may have been lost from another worktree of this repository.
  const auto is_known = [&](const std::string& folder) { return trees().find(Tree::Kind::repository, folder) != 0; };
  if (home_ == 0 && !top.empty() && std::ranges::any_of(git::folders_of(*real_workspace(), top), is_known))
    home_ = trees().find_or_add(Tree::Kind::working, top);
  if (home_ != 0) add_tree(home_);
  // A project that is gone is found from a folder above it, and so is a part of one without git.
  const bool is_without_git = !top.empty() && !status_of(top + "/.git");
  for (const auto& [id, tree] : trees().all()) {
    if (tree.kind == Tree::Kind::working && is_below(tree.top, cwd) &&
        (!status_of(tree.top) || (is_without_git && !status_of(tree.top + "/.git"))))
      add_tree(id);
  }
  Scope scope{.trees = trees_};
  for (const Step& step : index().open_steps()) {
    if (includes(step)) scope.add(step);
  }
  const Id elsewhere = trees().find(Tree::Kind::elsewhere, "/");
  for (const std::string& path : paths) {
    const std::string around = trees().top_around(path);
    if (const Id tree = around.empty() ? 0 : trees().find(Tree::Kind::working, around)) scope.trees.insert(tree);
    for (const auto& [key, state] :
         around.empty() && path != "/" ? index().entries(elsewhere, path.substr(1)) : Entries()) {
      if (argvet::is_within("/" + key.name, path)) scope.targets.push_back({"/" + key.name, Footprint::Action::remove});
    }
  }
  present_ = timeline.look(scope, patient_deadline());
  if (home_ != 0) add_tree(home_);
}

void History::add_tree(Id id) {
  trees_.insert(id);
  const std::vector<std::string> folders = git::folders_of(*real_workspace(), trees()[id].top);
  for (const auto& [other, tree] : trees().all()) {
    if (tree.kind == Tree::Kind::repository && (tree.worktree == id || std::ranges::count(folders, tree.top) > 0))
      trees_.insert(other);
  }
}

const Step* History::step(Id id) {
  const auto [place, is_new] = steps_.try_emplace(id);
  if (is_new) place->second = index().step(id);
  return place->second ? &*place->second : nullptr;
}

bool History::includes(const Change& change) {
  if (trees_.contains(change.key.tree)) return true;
  const Tree& tree = trees()[change.key.tree];
  if (!tree.top.starts_with('/')) return false;
  if (tree.kind == Tree::Kind::elsewhere && argvet::is_within(trees().path_of(change.key), top_)) return true;
  const Step* cause = step(change.step);
  return cause != nullptr && trees_.contains(cause->home);
}

bool History::includes(const Step& step) {
  const auto is_here = [&](const Target& target) {
    return target.action > Footprint::Action::mention && argvet::is_within(target.path, top_);
  };
  const auto is_working_here = [&](Id tree) {
    return trees_.contains(tree) && (trees()[tree].kind == Tree::Kind::working || step.kind == Step::Kind::outside);
  };
  return trees_.contains(step.home) || std::ranges::any_of(step.trees, is_working_here) ||
         (trees()[home_].kind == Tree::Kind::place && std::ranges::any_of(step.targets, is_here));
}

bool History::is_within(const Change& change, const PathSet& paths) {
  if (paths.empty()) return true;
  const bool has_path = change.key.kind != Key::Kind::head;
  return has_path && inventory::lies_in(trees().path_of(change.key), paths);
}

void History::each_step(const PathSet& paths, const std::function<bool(const Step&, std::vector<Change>&)>& visit) {
  std::set<Id, std::greater<>> touching;
  for (const auto& [id, tree] : trees().all()) {
    for (const std::string& path : paths) {
      if (!argvet::is_within(path, tree.top) && !argvet::is_within(tree.top, path)) continue;
      index().each_change_within(id, is_below(path, tree.top) ? relative_to(tree.top, path) : "",
                                 [&](const Change& change) {
                                   touching.insert(change.step);
                                   return true;
                                 });
    }
  }
  const auto pass_on = [&](const Step& step) {
    steps_.try_emplace(step.id, step);
    std::vector<Change> changes = index().changes_of(step.id);
    std::erase_if(changes,
                  [&](const Change& change) { return paths.empty() ? !includes(change) : !is_within(change, paths); });
    return (changes.empty() && !trees_.contains(step.home)) || (changes.empty() && !paths.empty()) ||
           visit(step, changes);
  };
  if (paths.empty()) return index().each_step([&](const Step& step) { return !includes(step) || pass_on(step); });
  for (const Id id : touching) {
    if (const Step* found = step(id); found != nullptr && !pass_on(*found)) return;
  }
}

bool History::is_open(const Change& change) {
  if (!change.is_open_loss()) return false;
  const View* view = present_.view(change.key.tree);
  const bool is_seen =
      view != nullptr && is_in(change.key.name, view->roots) && view->tree.kind != Tree::Kind::elsewhere;
  const std::optional<State> now = is_seen ? view->state_of(change.key.kind, change.key.name) : std::nullopt;
  if (!now || change.before.type == State::Type::git_folder) return true;
  if (!differs(change.before, *now)) return false;
  if (now->type == State::Type::committed && change.key.is_file() && !change.before.content.empty() &&
      digest_of_bytes(
          bytes_of(trees().path_of(change.key), static_cast<std::size_t>(change.before.size) + 1).value_or("")) ==
          change.before.content)
    return false;
  if (change.after.is_absent() && change.before.type == State::Type::file && now->type == State::Type::file &&
      change.before.size < (1 << 20)) {
    const Contents& contents = timeline_.store().contents();
    const Shortfall missing =
        shortfall(contents.read(change.before.content).value_or(""), contents.read(now->content).value_or(""));
    if (missing.all > 0 && missing.all_lost == 0) return false;
  }
  return change.harm == Harm::loss || now->is_absent() || !differs(change.after, *now);
}

const Step* History::running_call(std::string_view word) {
  const Step* found = nullptr;
  for (const Step& open : index().open_steps()) {
    const std::size_t program = open.command.find("argvet");
    if (open.phase == Step::Phase::open && program != npos && open.command.find(word, program) != npos &&
        time_now() - open.time < kLongestCall && includes(open))
      found = step(open.id);
  }
  return found;
}

}  // namespace argvet::saves
