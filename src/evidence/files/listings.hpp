#pragma once

#include <optional>
#include <vector>

#include "evidence/inspector.hpp"

namespace argvet::evidence {

/// The paths that `ls`, git or a search for text prints, as in `git ls-files -o | xargs rm`.
struct Listing {
  const Invocation* lister = nullptr;
  /// The patterns that it lists, or the folders below which it does. Empty if its lines are edited on the way.
  std::vector<Path> places;
  /// A filter picks some of its lines, or a search for text some of its files.
  bool narrowed = false;
  /// Nothing picks its paths by name: it has all of a folder's files, or all of them that are in some state.
  bool sweeps = false;
  /// The states of the files that it lists.
  bool has_tracked = true;
  bool has_untracked = true;
  bool has_ignored = true;
};

/// The listing of which `word` is whole lines, perhaps after the listed folder, if there is one.
std::optional<Listing> listing_in(Inspector& inspector, const Word& word);

}  // namespace argvet::evidence
