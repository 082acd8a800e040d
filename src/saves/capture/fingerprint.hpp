#pragma once

#include <cstdint>
#include <string>

#include "saves/store/snapshot.hpp"

namespace argvet::saves {

/// A number that stays the same for as long as a folder holds nothing new, and that takes no process to find.
struct Fingerprint {
  /// 0, which matches nothing, if it could not be found in time.
  std::uint64_t value = 0;
  /// Nothing had changed just before the save began, or since. Only then is each later change sure to show.
  bool is_settled = false;

  bool matches(std::uint64_t kept) const { return value != 0 && value == kept; }
  std::uint64_t to_keep() const { return is_settled ? value : 0; }
};

/// Of every file below `top`, but for what `last` has as build output, left out or nested. `moment` is the file time at
/// which the save began.
Fingerprint fingerprint_of_tree(const std::string& top, const Snapshot& last, Time moment, Deadline deadline);

/// Of what decides git's view of a tree: the index, HEAD, the branches, the stashes and the settings.
Fingerprint fingerprint_of_git_folder(const std::string& folder, Time moment, Deadline deadline);

/// Whether `fingerprint_of_tree` passes over the same paths with either.
bool passes_over_the_same(const Snapshot& one, const Snapshot& other);

Fingerprint combined(Fingerprint one, Fingerprint other);

}  // namespace argvet::saves
