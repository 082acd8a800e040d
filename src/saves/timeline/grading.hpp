#pragma once

#include <map>
#include <string>
#include <vector>

#include "saves/timeline/view.hpp"

namespace argvet::saves {

/// A change that a look has just found.
struct Finding {
  Change change;
  /// Absolute. For a ref, a stash or HEAD, the top of its tree.
  std::string path;
  View* view = nullptr;
  /// Who made it, and what that call names.
  Step* step = nullptr;
  const TargetMap* targets = nullptr;
  /// What several subagents share is their parent's, and what several conversations share is nobody's.
  Author author;
  /// Where what it replaced has gone, as far as that is no loss: into a commit, into a stash, or to another name.
  bool is_committed = false;
  bool is_stashed = false;
  Finding* moved_to = nullptr;
  /// Nothing of what it replaced is left in it.
  bool starts_afresh = false;
  /// An earlier loss of the same file, whose content is back now.
  std::optional<Change> mends;

  /// Whether the call names it, or a folder above it.
  bool is_named(Footprint::Action least = Footprint::Action::mention) const { return targets->around(path) >= least; }
};

/// Whether a file of secrets held a secret that `successor` does not.
bool lacks_secret(const Finding& finding, const State& successor, const Contents& contents);

/// Sets `moved_to`. Here and below, `findings` are all that one look has found.
void find_moves(std::vector<Finding>& findings, const Contents& contents);

/// For a branch, a tag or a stash that was there before. `takes_files` says that committed files have changed too.
Harm harm_to_ref(const Finding& finding, bool takes_files, bool was_checked_out);

/// For git's own folder, which is lost.
Harm harm_to_git_folder(const Finding& finding);

/// Works out the harm of each.
void grade(std::vector<Finding>& findings, const Contents& contents);

/// Gives each new state, and its entry, the authors of its changes since git last had it.
void credit(std::vector<Finding>& findings, Index& index);

}  // namespace argvet::saves
