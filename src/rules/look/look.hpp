#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/look/earlier.hpp"
#include "rules/scene.hpp"

namespace argvet::looks {

/// One look at the workspace, on behalf of an invocation that a rule is about to fire on.
struct Look {
  /// The scene has a workspace.
  Look(Scene& whole, int index)
      : scene(whole), workspace(*whole.workspace), invocation(whole.trace.at(index)), earlier(whole, index) {}

  /// The path as a message gives it: from the starting directory or home, if it lies below one.
  std::string shown(std::string_view path) const;
  /// "src/app.py and 2 more". `paths` is not empty.
  std::string listed(const std::vector<std::string>& paths, bool incomplete = false) const;
  /// Says in the report that git gave no answer.
  void note_failure() const;

  Scene& scene;
  Workspace& workspace;
  const Invocation& invocation;
  const Earlier earlier;
};

/// What a look found.
struct Outcome {
  /// In order of gravity.
  enum class Loss { nothing, recoverable, unknown, real };

  Loss loss = Loss::unknown;
  /// Whole sentences for Match::detail.
  std::string detail;
};

/// Lowers a match to a warning, for a loss that is recoverable.
void soften(Match& match, const Outcome& outcome);

}  // namespace argvet::looks
