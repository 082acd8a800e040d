#include "rules/scene.hpp"

namespace argvet {

bool Scene::wants(std::string_view id) const {
  const Rule* rule = registry.find(id);
  if (rule == nullptr || !registry.is_on(*rule)) return false;
  return rule->scope == Scope::anywhere ||
         (rule->scope == Scope::live ? request.mode != Mode::file : request.mode == Mode::approver);
}

std::string_view Scene::working_tree() {
  if (known_working_tree.empty()) {
    const std::string& cwd = request.environment.cwd;
    known_working_tree = arena.keep_text(workspace != nullptr ? workspace->working_tree_of(cwd).value_or(cwd) : cwd);
  }
  return known_working_tree;
}

bool Scene::is_written(const Invocation& invocation, Span span, std::string_view text) const {
  return invocation.script == nullptr && span.start <= request.command.size() &&
         request.command.substr(span.start, span.size()) == text;
}

}  // namespace argvet
