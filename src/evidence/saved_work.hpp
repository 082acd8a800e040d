#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "paths/glob.hpp"

namespace argvet {

namespace inventory {
class Inventory;
}

/// What a tool call may do to this machine's files. Every path is absolute.
struct Footprint {
  /// A file or folder that the call is known to change.
  struct Target {
    enum class Harm { edit, replace, remove };

    std::string path;
    Harm harm = Harm::replace;
    /// `path` is a shell pattern.
    bool is_pattern = false;
    /// All below a folder goes too.
    bool recursive = false;
    GlobOptions globbing;
  };

  /// Paths whose working trees it may touch. None if the call provably only reads.
  std::vector<std::string> places;
  std::vector<Target> targets;
  /// The first program that could not be proved to only read; empty if it was a redirection or a file tool.
  std::string writer;
  /// It changes the contents of no file but its targets, and those below one that it removes.
  bool is_exact = false;

  bool read_only() const { return places.empty(); }
};

inline constexpr std::string_view kUndoAdvice = "If that was not meant, run `argvet undo`.";

/// The copies that are made before one tool call, as the rules see them. It serves one request on one thread.
class SavedWork {
 public:
  struct Status {
    /// `argvet undo` can bring it back: the copy is on disk, or git holds it.
    bool saved = false;
    /// It was not there, or not changed, at the conversation's first save. False when that cannot be told.
    bool own = false;
  };

  virtual ~SavedWork() = default;

  /// The engine calls this once it has read the command, and before any rule asks. The first call that may write
  /// counts. It never throws: what it could not save is reported as not saved. `inventory` is the one that the
  /// verdict will read, or null.
  virtual void prepare(const Footprint& footprint, inventory::Inventory* inventory) = 0;

  /// Of a file with its staged version, or of all below a folder, git's own files and nested repositories included.
  /// `path` is absolute, with the links before its last name resolved. Outside a working tree nothing is `own`.
  virtual Status of_path(std::string_view path) = 0;
  /// Of the branch `name`, without "refs/heads/", in the working tree whose real top is `top`. "HEAD" is a detached
  /// one.
  virtual Status of_branch(std::string_view top, std::string_view name) = 0;
  /// Of the stash with the full id `commit`, or of all stashes if it is empty.
  virtual Status of_stash(std::string_view top, std::string_view commit) = 0;
};

}  // namespace argvet
