#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "git/repository.hpp"
#include "inventory/inventory.hpp"
#include "saves/store/store.hpp"
#include "saves/timeline/copier.hpp"
#include "saves/timeline/stamps.hpp"
#include "saves/timeline/targets.hpp"

namespace argvet::saves {

/// A tree, or a part of it, as one look has found it.
struct View {
  /// Null if there is none.
  const State* entry(Key::Kind kind, std::string_view name) const;
  /// Also of what has no entry, since it is as HEAD has it. Nothing if that is not known.
  std::optional<State> state_of(Key::Kind kind, const std::string& name) const;
  /// Empty if there is none.
  std::string head_commit() const;
  bool is_whole() const { return roots.contains(""); }

  Tree tree;
  /// What was looked at.
  NameSet roots;
  Entries entries;
  Stamps stamps;
  /// For a working tree, the ids of its git folders. The last has the refs.
  std::vector<Id> repositories;
  /// Null without git.
  std::shared_ptr<git::Repository> git;
  /// Time ran out before all its files had stamps.
  bool is_late = false;
};

/// What the looks at several trees share.
struct LookContext {
  Store& store;
  inventory::Inventory& inventory;
  Copier& copier;
  /// Of all open calls.
  const TargetMap& targets;
  /// Of those that are still to come, for which a file that is missing now is worth knowing of.
  const TargetMap& watched;
  /// For git, and for the stamps that follow its listing. The rest of the time is for copying.
  Deadline listing_deadline;
  Deadline scanning_deadline;
};

/// Brings the view of a working tree, or of the files in none, up to date, and returns what has changed. `git_stamp` is
/// that of its git folders. `known` is given the entries as they were.
std::vector<Change> look_at_files(View& view, Entries& known, std::uint64_t git_stamp, const LookContext& context);

/// The files of one of git's folders that are no objects, and a number that changes with any of them.
struct GitFolder {
  explicit GitFolder(const std::string& path);

  std::vector<Member> members;
  std::uint64_t stamp = 0;
  bool is_repository = false;
  /// It belongs to a linked worktree, and has neither objects nor branches.
  bool is_linked = false;
};

/// The same for a view of a git folder.
std::vector<Change> look_at_repository(View& view, const GitFolder& folder, const LookContext& context);

/// Whether a change lies between the two.
bool differs(const State& before, const State& after);

}  // namespace argvet::saves
