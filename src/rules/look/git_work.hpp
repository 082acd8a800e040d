#pragma once

#include "rules/look/look.hpp"

// What git commands would lose of the files in a working tree.
namespace argvet::looks {

/// For `reset --hard`, and for `checkout`, `restore` and `switch` where they overwrite files.
Outcome look_at_discard(const Look& look);
Outcome look_at_clean(const Look& look);
Outcome look_at_worktree_removal(const Look& look);

}  // namespace argvet::looks
