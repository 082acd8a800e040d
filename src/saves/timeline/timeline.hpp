#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/save_limits.hpp"
#include "saves/timeline/receipts.hpp"
#include "saves/timeline/trees.hpp"
#include "saves/timeline/view.hpp"

namespace argvet::saves {

/// What to look at.
struct Scope {
  /// Working trees, with those nested in them.
  std::set<Id> trees;
  /// Files and folders, wherever they are.
  std::vector<Target> targets;
  /// Calls that are still to come name the targets.
  bool is_before_call = false;
  /// The call whose end the host reports, or 0.
  Id ending = 0;
  std::optional<Receipt> receipt;

  /// Adds all that the call may have changed.
  void add(const Step& step);
};

/// What one look has found.
struct Present {
  /// Null if the tree was not looked at.
  const View* view(Id tree) const;

  std::map<Id, View> views;
  /// As they were recorded.
  std::vector<Change> changes;
  /// What was wrong with the store, if anything.
  std::string problem;
};

/// The history of all trees. Each look compares some of them with the last, copies what git has no copy of, and records
/// the changes with their authors and their harm.
class Timeline {
 public:
  Timeline(Store& store, const Environment& environment, const SaveLimits& limits)
      : store_(store), environment_(environment), limits_(limits), trees_(store, environment) {}

  Store& store() { return store_; }
  Index& index() { return store_.index(); }
  Trees& trees() { return trees_; }

  /// What could not be copied by the deadline is marked so. `shared` is the inventory that a verdict will read, or
  /// null.
  Present look(const Scope& scope, Deadline deadline, inventory::Inventory* shared = nullptr);

 private:
  class Look;

  Store& store_;
  const Environment& environment_;
  SaveLimits limits_;
  Trees trees_;
};

}  // namespace argvet::saves
