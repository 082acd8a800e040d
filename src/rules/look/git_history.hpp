#pragma once

#include "rules/look/look.hpp"

// What git commands would lose of commits and stashes.
namespace argvet::looks {

Outcome look_at_branch_deletion(const Look& look);
/// For `stash drop` and `stash clear`.
Outcome look_at_stash_drop(const Look& look);

}  // namespace argvet::looks
