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

}  // namespace argvet::evidence
