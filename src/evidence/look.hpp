#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/earlier.hpp"
#include "evidence/inspector.hpp"

namespace argvet::evidence {

/// One look at the workspace, on behalf of an invocation that a rule is about to fire on.
struct Look {
  /// The inspector has a workspace.
  Look(Inspector& whole, int index)
      : inspector(whole), workspace(*whole.workspace), invocation(whole.trace.at(index)), earlier(whole, index) {}

  /// The path as a message gives it: from the starting directory or home, if it lies below one.
  std::string shown(std::string_view path) const;
  /// "src/app.py and 2 more". `paths` is not empty.
  std::string listed(const std::vector<std::string>& paths, bool incomplete = false) const;

  Inspector& inspector;
  Workspace& workspace;
  const Invocation& invocation;
  const Earlier earlier;
};

/// What a command would lose.
struct Assessment {
  /// In order of gravity.
  enum class Loss { nothing, recoverable, unknown, real };

  Loss loss = Loss::unknown;
  /// The same in whole sentences.
  std::string detail;
};

}  // namespace argvet::evidence
