#include "flow/state/state.hpp"

namespace argvet {

const Word* Invocation::variable(std::string_view variable_name) const {
  for (auto each = environment.rbegin(); each != environment.rend(); ++each) {
    if (each->name == variable_name) return &each->value;
  }
  const Variable* inherited = shell != nullptr ? shell->variables.find(variable_name) : nullptr;
  const bool is_passed = inherited != nullptr && inherited->exported && inherited->value && !inherited->value->empty();
  return is_passed ? &inherited->value->front() : nullptr;
}

}  // namespace argvet
