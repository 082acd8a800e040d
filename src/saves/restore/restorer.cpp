#include "saves/restore/restorer.hpp"

#include <algorithm>

#include "saves/restore/placing.hpp"
#include "saves/store/kept_objects.hpp"

namespace argvet::saves {
namespace {

/// The trees and files that the changes are about.
Scope scope_of(const std::vector<Key>& keys, const Trees& trees) {
  Scope scope;
  for (const Key& key : keys) {
    const Tree& tree = trees[key.tree];
    if (key.is_file() && tree.kind != Tree::Kind::repository)
      scope.targets.push_back({trees.path_of(key), Footprint::Action::remove});
    if (tree.kind != Tree::Kind::elsewhere)
      scope.trees.insert(tree.kind == Tree::Kind::repository ? tree.worktree : key.tree);
  }
  return scope;
}

void restore_repository(const RestoreContext& context, const std::vector<Change>& chain) {
  attempt_to(context, chain, [&](const Outcome& outcome) {
    const Key& key = outcome.change.key;
    Store& store = context.history.timeline().store();
    const Tree& tree = context.history.trees()[key.tree];
    if (context.selection.kind == Step::Kind::redo) return false;
    if (context.is_rehearsal) return true;
    // What `git init` has left in its place is nobody's work until it has a commit.
    const View* view = context.present.view(key.tree);
    const auto is_ref = [](const auto& entry) { return entry.first.kind == Key::Kind::ref; };
    if (view == nullptr || std::ranges::none_of(view->entries, is_ref))
      place_members(tree.top, outcome.change.before, store.contents());
    if (!status_of(tree.top + "/commondir")) place_folder(tree.top + "/objects", 0755);
    KeptObjects(store, tree).bring_back();
    context.written.push_back(key);
    if (outcome.change.before.text == reason::kLargeRepository)
      throw NoCopy(
          "it is back without some objects that were too large to keep; `git fetch --refetch` gets those that a remote "
          "has");
    return true;
  });
}

/// A move of HEAD that stands for the files that changed with it gives each a change of its own.
void add_covered_files(const RestoreContext& context, const Change& move, Chains& chains) {
  const auto ask = [&] {
    context.materials.require_object(move.key.tree, move.before.object);
    const git::Repository git = context.materials.git_of(move.key.tree);
    git::Names names;
    if (!move.after.object.empty()) {
      for (const git::Difference& file : git.differences(move.before.object, move.after.object)) {
        if (file.before.mode != 0 && !file.before.is_submodule()) names.push_back(file.path);
      }
    }
    for (const git::File& file :
         move.after.object.empty() ? git.files_of(move.before.object) : std::vector<git::File>()) {
      if (!file.version.is_submodule()) names.push_back(file.path);
    }
    return names;
  };
  try {
    for (std::string& name : move.before.object.empty() ? git::Names() : ask()) {
      Change change{move.id,
                    move.step,
                    {move.key.tree, Key::Kind::file, std::move(name)},
                    {.type = State::Type::committed, .object = move.before.object}};
      if (!move.after.object.empty()) change.after = {.type = State::Type::committed, .object = move.after.object};
      if (!context.history.is_within(change, context.selection.paths)) continue;
      std::vector<Change>& chain = chains[change.key];
      if (chain.empty() || chain.front().step > move.step) chain.insert(chain.begin(), std::move(change));
    }
  } catch (const std::runtime_error& error) {
    if (!context.is_rehearsal) context.outcomes.push_back({move, Outcome::Result::has_no_copy, error.what()});
  }
}

/// A turn's files belong on the branch that it began on.
std::vector<std::string> command_to_switch_back(History& history, const Selection& selection, const Present& present) {
  if (selection.kind != Step::Kind::rewind || !selection.paths.empty()) return {};
  std::map<Id, State> heads;
  for (const Change& change : history.index().changes_from(selection.steps.front().first_change)) {
    if (change.key.kind == Key::Kind::head) heads.try_emplace(change.key.tree, change.before);
  }
  for (const auto& [tree, then] : heads) {
    const View* view = present.view(tree);
    const State* now = view == nullptr ? nullptr : view->entry(Key::Kind::head, "");
    if (now == nullptr || now->text == then.text || then.object.empty()) continue;
    const auto is_there = [&, &branch = then.text] { return !view->git->resolve("refs/heads/" + branch).empty(); };
    if (view->git == nullptr || (!then.text.empty() && git::attempt(is_there) != true)) continue;
    std::vector<std::string> command{"git", "-C", view->tree.top, "switch",
                                     then.text.empty() ? then.object : then.text};
    if (then.text.empty()) command.insert(command.end() - 1, "--detach");
    return command;
  }
  return {};
}

/// The step whose save has the last copy of a file that has none of its own.
Id earlier_save_of(Index& index, const Change& lost) {
  Id found = 0;
  index.each_change_within(lost.key.tree, lost.key.name, [&](const Change& change) {
    if (change.key == lost.key && change.id < lost.id && !change.before.content.empty()) found = change.step;
    return found == 0;
  });
  return found;
}

}  // namespace

Change whole_of(const std::vector<Change>& chain) {
  Change whole = chain.front();
  whole.after = chain.back().after;
  return whole;
}

void attempt_to(const RestoreContext& context, const std::vector<Change>& chain,
                const std::function<bool(Outcome&)>& work) {
  Outcome outcome{whole_of(chain)};
  try {
    if (!work(outcome)) return;
  } catch (const DamagedIndex&) {
    throw;
  } catch (const NoCopy& error) {
    outcome.result = Outcome::Result::has_no_copy;
    outcome.detail = error.what();
    if (outcome.change.key.is_file()) outcome.earlier_save = earlier_save_of(context.history.index(), outcome.change);
  } catch (const std::runtime_error& error) {
    outcome.result = Outcome::Result::failed;
    outcome.detail = error.what();
  }
  context.outcomes.push_back(std::move(outcome));
}

Restoration restore(History& history, const Selection& selection, Step step, bool is_rehearsal) {
  Timeline& timeline = history.timeline();
  Trees& trees = history.trees();
  Chains chains;
  std::vector<Key> keys;
  for (const Change& change : selection.changes) {
    if (!trees[change.key.tree].top.starts_with('/')) continue;
    if (chains[change.key].empty()) keys.push_back(change.key);
    chains[change.key].push_back(change);
  }
  Scope scope = scope_of(keys, trees);
  scope.is_before_call = true;
  const Present present = timeline.look(scope, patient_deadline());
  timeline.store().commit();

  Restoration result{.first_command = command_to_switch_back(history, selection, present)};
  if (!result.first_command.empty()) return result;
  Receipt receipt{.proof = history.index().totals().swept, .step = std::move(step)};
  Materials materials(timeline, !is_rehearsal);
  const RestoreContext context{history, selection, materials, present, is_rehearsal, result.outcomes, receipt.written};

  // git has to work before the rest can come back.
  Chains first;
  std::erase_if(chains, [&](const auto& each) {
    const auto& [key, chain] = each;
    if (!key.is_file() || (trees[key.tree].kind != Tree::Kind::repository && key.name != ".git")) return false;
    key.name.empty() ? restore_repository(context, chain) : void(first.insert(each));
    return true;
  });
  restore_files(context, first);
  for (const Change& change : selection.changes) {
    if (change.covers_files) add_covered_files(context, change, chains);
  }
  restore_files(context, chains);
  restore_git_items(context, chains);
  if (is_rehearsal) return result;

  std::set<Key> to_try_again;
  for (const Outcome& outcome : result.outcomes) {
    if (outcome.result == Outcome::Result::failed) to_try_again.insert(outcome.change.key);
  }
  for (const Change& change : selection.changes) {
    const auto chain = chains.find(change.key);
    const bool has_stayed = selection.is_forced && chain != chains.end() && chain->second.front().before.is_absent();
    if (selection.kind != Step::Kind::redo && !has_stayed && !to_try_again.contains(change.key))
      receipt.reversed.push_back({change.step, change.key});
  }
  if (selection.kind == Step::Kind::redo && to_try_again.empty()) receipt.redone = selection.steps.front().id;
  if (receipt.written.empty() && receipt.reversed.empty() && receipt.redone == 0) return result;
  receipt.step.time = time_now();
  receipt.step.home = history.home();
  for (const auto& [id, view] : present.views) receipt.step.trees.push_back(id);
  if (!timeline.store().is_writable()) {
    leave_receipt(history.top(), receipt);
    return result;
  }
  scope = scope_of(receipt.written, trees);
  scope.receipt = std::move(receipt);
  const Present after = timeline.look(scope, patient_deadline());
  const auto is_replaced = [&](const Change& change) {
    return !change.before.is_absent() && !change.before.is_folder() && change.key.is_file() &&
           history.step(change.step)->is_reversal();
  };
  if (const auto replaced = std::ranges::find_if(after.changes, is_replaced); replaced != after.changes.end())
    result.replaced_in = replaced->step;
  return result;
}

}  // namespace argvet::saves
