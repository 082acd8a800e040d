#pragma once

#include "evidence/look.hpp"

// What git commands would lose of the files in a working tree.
namespace argvet::evidence {

/// For `reset --hard`, and for `checkout`, `restore` and `switch` where they overwrite files.
Assessment look_at_discard(const Look& look);
Assessment look_at_clean(const Look& look);
Assessment look_at_worktree_removal(const Look& look);

}  // namespace argvet::evidence
