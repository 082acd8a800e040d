#pragma once

#include <cstdint>
#include <string>

#include "saves/store/snapshot.hpp"

// A fingerprint stays the same for as long as a folder holds nothing new, and takes no process to find. It is 0, which
// matches nothing, if a file changed too close to the file time `moment` or after it, or if `deadline` passes.
namespace argvet::saves {

/// Of every file below `top`, but for what `last` has as build output, left out or nested.
std::uint64_t fingerprint_of_tree(const std::string& top, const Snapshot& last, Time moment, Deadline deadline);

/// Of what decides git's view of a tree: the index, HEAD, the branches, the stashes and the settings.
std::uint64_t fingerprint_of_git_folder(const std::string& folder, Time moment, Deadline deadline);

/// Whether `fingerprint_of_tree` passes over the same paths with either.
bool passes_over_the_same(const Snapshot& one, const Snapshot& other);

/// 0 if either is.
std::uint64_t combined(std::uint64_t fingerprint, std::uint64_t other);

}  // namespace argvet::saves
