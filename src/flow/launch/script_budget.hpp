#pragma once

#include <utility>

#include "flow/walk/walker.hpp"

namespace argvet::flow {

/// While it lives, work is charged to the budget that script files share.
class ScriptBudget {
 public:
  explicit ScriptBudget(Walker& walker) : walker_(walker), outermost_(!std::exchange(walker.in_script_file, true)) {
    if (!walker.script_budget) walker.script_budget.emplace(walker.budget.limits());
    if (outermost_) std::swap(walker.budget, *walker.script_budget);
  }
  ~ScriptBudget() {
    if (outermost_) std::swap(walker_.budget, *walker_.script_budget);
    walker_.in_script_file = !outermost_;
  }
  ScriptBudget(const ScriptBudget&) = delete;
  ScriptBudget& operator=(const ScriptBudget&) = delete;

 private:
  Walker& walker_;
  bool outermost_;
};

}  // namespace argvet::flow
