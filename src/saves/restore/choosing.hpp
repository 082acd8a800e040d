#pragma once

#include <string>
#include <vector>

#include "saves/restore/history.hpp"

// What `undo`, `rewind` and `redo` take back. A selection without changes means that there is nothing.
namespace argvet::saves {

/// The open losses of one call.
struct OpenLoss {
  Id step = 0;
  /// The gravest first.
  std::vector<Change> changes;
};

/// The first few, in the order that `undo` takes them: by turn, and within one, tidying last. Those of `conversation`
/// come before other conversations'.
std::vector<OpenLoss> open_losses(History& history, const std::string& conversation);

/// With what the same call removed beside it.
Selection select_loss(History& history, const OpenLoss& loss);
/// For each path its latest open loss, or else its latest change.
Selection select_paths(History& history, const PathSet& paths);
/// All that has changed since the save.
Selection select_since(History& history, const Step& save, const PathSet& paths);

/// Each conversation's latest turn that has something to take back, as far as they overlap in time with the very
/// latest, which comes first. `conversation` may be empty, or the start of an id.
std::vector<Turn> turns_to_rewind(History& history, const std::string& conversation, const PathSet& paths);
Selection select_calls(History& history, std::vector<Step> calls, const PathSet& paths);

/// The latest undo or rewind that has not been reversed, by `conversation` if that is not empty.
Selection select_reversal(History& history, const std::string& conversation);

}  // namespace argvet::saves
