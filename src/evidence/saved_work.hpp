#pragma once

#include <cstdint>
#include <set>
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
  /// From least to most.
  enum class Action : std::uint8_t {
    /// It is a word of a program that may do anything.
    mention,
    create,
    /// Its mode or owner.
    change,
    edit,
    replace,
    move,
    remove,
  };

  /// A file or folder that the call names.
  struct Target {
    std::string path;
    Action action = Action::replace;
    /// `path` is a shell pattern.
    bool is_pattern = false;
    /// All below a folder is meant too.
    bool recursive = false;
    GlobOptions globbing;
    /// A pattern for what is copied or moved there, which lands inside if `path` is a folder.
    std::string source;
  };

  /// Paths whose working trees it may touch. None if the call provably only reads.
  std::vector<std::string> places;
  std::vector<Target> targets;
  /// The first program that could not be proved to only read; empty if it was a redirection or a file tool.
  std::string writer;
  /// It changes nothing but its targets, and what lies below them.
  bool is_exact = false;
  /// Nothing else on the line may write.
  bool runs_only_git = false;
  bool uses_containers = false;
  /// What it makes that is no file. See `evidence::container_tag`.
  std::vector<std::string> creations;

  bool read_only() const { return places.empty(); }
};

inline constexpr std::string_view kUndoAdvice = "If that was not meant, run `argvet undo`.";

/// The copies that are made before one tool call, as the rules see them. It serves one request on one thread.
class SavedWork {
 public:
  struct Status {
    /// `argvet undo` can bring it back: the copy is on disk, or git holds it.
    bool saved = false;
    /// This conversation alone has changed it since git last had it. False when that cannot be told.
    bool own = false;
  };

  /// The files with uncommitted work of this conversation's, and of others' that are at work now. Both are empty if
  /// no other is.
  struct Shares {
    std::set<std::string> own;
    std::set<std::string> others;
  };

  virtual ~SavedWork() = default;

  /// The engine calls this once it has read the command, and before any rule asks. The first call that may write
  /// counts. It never throws: what it could not save is reported as not saved. `inventory` is the one that the
  /// verdict will read, or null.
  virtual void prepare(const Footprint& footprint, inventory::Inventory* inventory) = 0;

  /// Of a file with its staged version, or of all below a folder, git's own files and nested repositories included.
  /// `path` is absolute, with the links before its last name resolved.
  virtual Status of_path(std::string_view path) = 0;
  /// Of the branch `name`, without "refs/heads/", in the working tree whose real top is `top`. "HEAD" is a detached
  /// one.
  virtual Status of_branch(std::string_view top, std::string_view name) = 0;
  /// Of the stash with the full id `commit`, or of all stashes if it is empty.
  virtual Status of_stash(std::string_view top, std::string_view commit) = 0;
  /// What was looked at, at or below `path`, is no build output, and could not be saved.
  virtual std::vector<std::string> unsaved_work(std::string_view /*path*/) { return {}; }
  virtual Shares shares_in(std::string_view /*top*/) { return {}; }
  /// Whether an earlier call of this conversation had it among its `Footprint::creations`.
  virtual bool has_made(std::string_view /*creation*/) { return false; }
};

}  // namespace argvet
