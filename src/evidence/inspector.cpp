#include "evidence/inspector.hpp"

#include <string>
#include <utility>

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

bool Inspector::was_made_in_conversation(std::string_view path) {
  if (!std::exchange(asked_for_start_, true) && request.conversation_start)
    conversation_start_ = request.conversation_start();
  return conversation_start_ && workspace->birth_of(path) > conversation_start_;
}

}  // namespace argvet::evidence
