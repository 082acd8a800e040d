#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evidence/git/working_tree.hpp"
#include "evidence/look.hpp"

// What git commands would lose of the files in a working tree. Each question is about the look's command in one
// repository.
namespace argvet::evidence {

using GitQuestion = Assessment(const Look& look, const WorkingTree& repository);

/// Asks about each repository that the look's command works in.
Assessment look_at_git(const Look& look, GitQuestion* question);

/// For `reset --hard`, `rm`, and for `checkout`, `checkout-index`, `restore` and `switch` where they overwrite files.
GitQuestion look_at_discard;
/// For `--abort`, `--skip` and `reset --merge`.
GitQuestion look_at_abort;
/// For `git diff | git apply -R`.
GitQuestion look_at_reverse_patch;
/// For `submodule update` and `submodule deinit`.
GitQuestion look_at_submodule_command;
GitQuestion look_at_clean;
GitQuestion look_at_sparse_checkout;
GitQuestion look_at_worktree_removal;

/// The files that some operands of the look's command select.
struct Selection {
  /// Empty for the whole tree.
  Pathspecs pathspecs;
  /// The operands that are single files, as absolute paths.
  std::vector<std::string> files;
  /// If not, it takes in more than the command does.
  bool exact = true;

  bool sweeps() const { return pathspecs.empty() || files.size() < pathspecs.size(); }
};

Selection selection_of(const Look& look, const WorkingTree& repository, std::span<const Word> operands);

/// Takes out the changes that a merge, a rebase or a pick under way has made, and that nobody has edited since.
void drop_merge_results(const Look& look, const WorkingTree& repository, std::vector<Change>& changes);

}  // namespace argvet::evidence
