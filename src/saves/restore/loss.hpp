#pragma once

#include <string>

#include "saves/store/index.hpp"

namespace argvet::saves {

/// Something that a save holds, and that is no longer so.
struct Loss {
  /// In the order in which they are brought back.
  enum class Kind { repository, folder, file, committed_file, staged, branch, moved_branch, stash };
  enum class Weight {
    /// It may well be a person's editing or a server's, so it stays if the call lost something else.
    incidental,
    changed,
    /// Only this makes `argvet undo` choose a save over a later one.
    lost,
  };

  Kind kind = Kind::file;
  Weight weight = Weight::lost;
  /// The top of its working tree, or `/`.
  std::string top;
  /// As it was saved. For a repository, the entry of its git folder; for a detached HEAD, a branch without a name.
  Entry entry;

  bool is_in_git_folder() const { return kind == Kind::repository || kind >= Kind::branch; }
  std::string path() const { return join(top, is_in_git_folder() ? ".git" : entry.name); }
};

}  // namespace argvet::saves
