#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/save_limits.hpp"
#include "saves/restore/history.hpp"

namespace argvet::saves {

/// What became of one loss.
struct Outcome {
  enum class Result {
    restored,
    /// Its place is taken, so it was given the path or branch name in `detail`.
    put_beside,
    /// A branch that has moved stays where it is.
    left,
    /// `detail` says why.
    failed,
  };

  Loss loss;
  Result result = Result::restored;
  std::string detail;
};

struct UndoReport {
  std::vector<Outcome> outcomes;
  /// The save that holds what was replaced; 0 if nothing was.
  std::int64_t replaced_in = 0;
};

/// Saves the present, and then brings back the selected losses. It deletes nothing and moves no branch. One loss that
/// fails does not stop the others.
UndoReport undo(Store& store, History& history, const Selection& selection, SaveLimits limits);

}  // namespace argvet::saves
