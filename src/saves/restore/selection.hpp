#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inventory/inventory.hpp"
#include "saves/store/records.hpp"

namespace argvet::saves {

using inventory::PathSet;

/// The changes that a command is to take back.
struct Selection {
  Step::Kind kind = Step::Kind::undo;
  /// Oldest first.
  std::vector<Change> changes;
  /// The saves that they come from, and for a rewind their turn.
  std::vector<Step> steps;
  std::optional<Turn> turn;
  /// The paths that the user has named.
  PathSet paths;
  /// Later work gives way too.
  bool is_forced = false;
  /// For a rewind: what may be another conversation's, and stays.
  std::vector<Change> shared;
};

}  // namespace argvet::saves
