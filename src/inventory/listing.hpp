#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/workspace.hpp"
#include "git/types.hpp"

namespace argvet::inventory {

/// Something in a working tree that is not as HEAD has it.
struct Item {
  enum class State : std::uint8_t {
    /// The file differs from the index, or is missing. The index may differ from HEAD too.
    modified,
    /// The file is as the index has it, and HEAD has it otherwise.
    staged,
    unmerged,
    /// git was told not to look at it, so it may or may not have changed.
    unwatched,
    /// Also all that lies outside a repository.
    untracked,
    ignored,
  };
  /// Why a folder was not entered. Of a large one, the secrets and databases are still listed.
  enum class Skip : std::uint8_t {
    none,
    /// Also for a single file.
    cache,
    /// It looks generated, and is large.
    build_output,
    too_large,
    out_of_time,
    unreadable,
    nested_repository,
    /// It is argvet's own.
    own_state,
    /// It is another version control tool's.
    tool_state,
    /// It is a database server's, and one thing.
    data_folder,
  };

  /// Absolute.
  std::string path;
  State state = State::untracked;
  Skip skip = Skip::none;
  /// By its name, or that of a folder around it, a tool made it. That is a guess, fit to decide how loudly to speak.
  bool looks_generated = false;
  /// Of the path itself, which may be a link. A tracked file whose place a folder has taken is `missing`.
  Workspace::FileStatus status;
  /// For a tracked file, git's letters and versions.
  git::Change change;

  bool is_tracked() const { return state < State::untracked; }
  /// A regular file or a link.
  bool is_file() const {
    return skip == Skip::none && (status.entry == Workspace::Entry::file || status.entry == Workspace::Entry::link);
  }
  /// One that was entered. git tracks nothing in it.
  bool is_folder() const { return skip == Skip::none && status.entry == Workspace::Entry::directory; }
};

/// What a tree, or a part of one, holds that git has no copy of.
struct Listing {
  /// Puts the items in order. Of those with one path, a tracked file comes first, and repeats go.
  void sort();
  /// The items at and below `path`.
  std::span<const Item> within(std::string_view path) const;
  /// The folder above `path` that was not entered, or null.
  const Item* skipped_above(std::string_view path) const;

  /// A folder is followed at once by all that it holds.
  std::vector<Item> items;
  /// git's own answers. For a part of a tree they may cover only that part, and the index is read only if the status
  /// does not name each path.
  git::Status status;
  git::Index index;
};

}  // namespace argvet::inventory
