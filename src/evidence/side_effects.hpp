#pragma once

#include "flow/trace.hpp"

namespace argvet::evidence {

/// What an invocation may do to files and repositories, beyond its effects and what it launches.
struct SideEffects {
  /// It may write, move or remove any file, or change what git counts as uncommitted.
  bool changes_files = false;
  /// It may replace or remove files, but leaves no new uncommitted work.
  bool tidies = false;
  /// It may check out another commit, which may have other ignore rules.
  bool moves_head = false;
  /// A branch or tag may gain commits that only it holds, or lose some.
  bool changes_branches = false;
  /// Remote-tracking branches may move; and may go.
  bool fetches = false;
  bool forgets_remotes = false;
  bool changes_stash = false;
  /// It may put changed files, or untracked ones too, into git's keeping.
  bool saves_changes = false;
  bool saves_untracked = false;

  SideEffects& operator|=(const SideEffects& other);
};

/// A program that is not known may do anything, but is not trusted to save anything.
inline constexpr SideEffects kAnySideEffects = {.changes_files = true,
                                                .tidies = true,
                                                .moves_head = true,
                                                .changes_branches = true,
                                                .fetches = true,
                                                .forgets_remotes = true,
                                                .changes_stash = true};

/// `followed` says that what the invocation launches is in the trace.
SideEffects side_effects_of(const Invocation& invocation, bool followed);

}  // namespace argvet::evidence
