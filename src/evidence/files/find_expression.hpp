#pragma once

#include <cstddef>
#include <string_view>

#include "base/workspace.hpp"
#include "programs/queries/find_command.hpp"

namespace argvet::evidence {

struct FindCandidate {
  /// As find would print it.
  std::string_view path;
  Workspace::Entry entry = Workspace::Entry::file;
  std::size_t depth = 0;
};

struct FindChoice {
  /// An action may be reached, or the path may be printed.
  bool chosen = false;
  /// find may go on below it.
  bool descends = true;
};

/// Tests on names, paths, types and depth are decided; any other may hold.
FindChoice choice_of(const FindCommand& command, const FindCandidate& candidate);

}  // namespace argvet::evidence
