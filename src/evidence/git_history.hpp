#pragma once

#include "evidence/look.hpp"

// What git commands would lose of commits and stashes.
namespace argvet::evidence {

Assessment look_at_branch_deletion(const Look& look);
/// For `stash drop` and `stash clear`.
Assessment look_at_stash_drop(const Look& look);

}  // namespace argvet::evidence
