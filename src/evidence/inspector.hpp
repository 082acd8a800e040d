#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/request.hpp"
#include "base/workspace.hpp"
#include "flow/trace.hpp"

namespace argvet::inventory {
class Inventory;
}

namespace argvet::evidence {

/// What all the questions about one request share: the command, the workspace, and a limit on how much of it they read.
class Inspector {
 public:
  Inspector(const Request& judged, const Trace& traced, Workspace* machine, inventory::Inventory* trees, Arena& storage,
            Budget& steps)
      : request(judged), trace(traced), workspace(machine), inventory(trees), arena(storage), budget(steps) {}

  /// The top of the git working tree around the starting directory, or else that directory.
  std::string_view working_tree();

  /// Counts reading of the workspace, where listing one file is one unit. Past the limit it returns false, and the
  /// question at hand answers "unknown". This is apart from the budget, since a large project is no reason to refuse a
  /// command.
  bool may_spend(std::size_t units) {
    spent_ += units;
    return spent_ <= kMostUnits;
  }

  bool is_exhausted() const { return spent_ > kMostUnits; }

  /// For reading what pushes carry, which is worth a longer wait than other looks. It starts with the first call.
  Deadline push_deadline();

  void note_git_failure() { git_failed_ = true; }
  /// Whether some question went unanswered because git was missing, slow or failed.
  bool git_failed() const { return git_failed_; }

  const Request& request;
  const Trace& trace;
  /// Both are null if there is no workspace.
  Workspace* const workspace;
  inventory::Inventory* const inventory;
  Arena& arena;
  Budget& budget;

 private:
  static constexpr std::size_t kMostUnits = 400'000;

  std::string_view working_tree_;
  std::size_t spent_ = 0;
  std::optional<Deadline> push_deadline_;
  bool git_failed_ = false;
};

}  // namespace argvet::evidence
