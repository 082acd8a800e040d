#pragma once

#include <optional>
#include <vector>

#include "rules/context.hpp"

namespace argvet {

/// The paths that `ls`, git or a search for text prints, as in `git ls-files -o | xargs rm`.
struct Listing {
  const Invocation* lister = nullptr;
  /// The patterns that it lists, or the folders below which it does. Empty if its lines are edited on the way.
  std::vector<Path> places;
  /// Nothing picks its paths by name: it has all of a folder's files, or all of them that are in some state.
  bool sweeps = false;
};

/// The listing of which `word` is whole lines, if there is one.
std::optional<Listing> listing_in(const RuleContext& context, const Word& word);

}  // namespace argvet
