#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saves/restore/materials.hpp"

namespace argvet::saves {

/// What it takes to reverse some changes of one file.
struct Reversal {
  enum class Way {
    /// It is as it was before them.
    none,
    /// It has not moved on, or nothing is there now.
    exact,
    merge,
    /// What is there now has to stay.
    clash,
  };

  Way way = Way::none;
  /// What is to be in its place, or after a clash beside it. It may be absent.
  State state;
  /// For a merge, in the place of the state's own contents.
  std::optional<std::string> merged;
  /// Set if only the later changes could be taken out, to the version before the earlier ones.
  std::optional<State> unreached;
};

/// `changes` are of one file, oldest first. If it is `forced`, what came later gives way.
Reversal reverse(const std::vector<Change>& changes, const State& now, bool is_forced, Materials& materials);

}  // namespace argvet::saves
