#pragma once

#include "flow/trace.hpp"

namespace argvet::evidence {

/// What an invocation may do to files and repositories, beyond its effects and what it launches.
struct UnlistedChanges {
  /// It may write, move or remove any file, or change what git counts as uncommitted.
  bool changes_files = false;
  /// It may replace or remove files, but leaves no new uncommitted work.
  bool removes_files = false;
  /// It may check out another commit, which may have other ignore rules.
  bool moves_head = false;
  /// A branch or tag may gain commits that only it holds, or lose some.
  bool changes_branches = false;
  /// Remote-tracking branches may move; and may go.
  bool fetches = false;
  bool forgets_remotes = false;
  bool changes_stash = false;
  /// It is known to bring out work that a look cannot see yet, or to change what git reports.
  bool hides_work = false;

  UnlistedChanges& operator|=(const UnlistedChanges& other);
};

/// What cannot be followed at all may do anything.
inline constexpr UnlistedChanges kAnyChanges = {.changes_files = true,
                                                .removes_files = true,
                                                .moves_head = true,
                                                .changes_branches = true,
                                                .fetches = true,
                                                .forgets_remotes = true,
                                                .changes_stash = true,
                                                .hides_work = true};

/// Whether git, with this variable set, may find another repository, index or configuration than a look does.
bool steers_git_variable(std::string_view name);
/// Whether the invocation sets such a variable for later commands.
bool redirects_git(const Invocation& invocation);

/// Whether these arguments of git make a new stash.
bool pushes_stash(const Arguments& args);

/// `followed` says that what the invocation launches is in the trace.
UnlistedChanges unlisted_changes_of(const Invocation& invocation, bool followed);

}  // namespace argvet::evidence
