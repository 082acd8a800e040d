#include "evidence/inspector.hpp"

#include <string>

namespace argvet::evidence {

std::string_view Inspector::working_tree() {
  if (working_tree_.empty()) {
    const std::string& cwd = request.environment.cwd;
    working_tree_ = arena.keep_text(workspace != nullptr ? workspace->working_tree_of(cwd).value_or(cwd) : cwd);
  }
  return working_tree_;
}

Deadline Inspector::push_deadline() {
  if (!push_deadline_) push_deadline_ = std::chrono::steady_clock::now() + std::chrono::seconds(4);
  return *push_deadline_;
}

}  // namespace argvet::evidence
