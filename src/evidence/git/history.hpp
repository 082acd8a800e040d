#pragma once

#include "evidence/git/work.hpp"

// What git commands would lose of commits and stashes.
namespace argvet::evidence {

/// For `branch -D`, `update-ref -d` and `refs delete`.
GitQuestion look_at_branch_deletion;
/// For `push --delete`. It finds nothing at stake or is in doubt, since it does not ask the remote.
GitQuestion look_at_remote_deletion;
/// For `stash drop` and `stash clear`.
GitQuestion look_at_stash_drop;

}  // namespace argvet::evidence
