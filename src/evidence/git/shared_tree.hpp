#pragma once

#include <string>
#include <vector>

#include "evidence/look.hpp"

namespace argvet::evidence {

/// What a stash or a commit would take from a tree in which another conversation is at work. The paths are absolute.
struct SweptFiles {
  /// Those with that conversation's work, which the command does not name one by one.
  std::vector<std::string> others;
  /// Those with only this conversation's.
  std::vector<std::string> own;
  bool has_untracked_own = false;
};

/// For the look's `git stash` or `git commit`. Nothing, if that cannot be told.
SweptFiles files_swept_by(const Look& look);

}  // namespace argvet::evidence
