#include "rules/context.hpp"

namespace argvet {

bool RuleContext::wants(RuleId id) const {
  const Rule* rule = registry.find(id);
  if (rule == nullptr) return false;
  const bool applies = rule->scope == Scope::anywhere ||
                       (rule->scope == Scope::approver ? request.mode == Mode::approver : request.mode != Mode::file);
  return applies && registry.is_on(*rule);
}

bool RuleContext::is_written(const Invocation& invocation, Span span, std::string_view text) const {
  return invocation.script == nullptr && span.start <= request.command.size() && span.of(request.command) == text;
}

Match as_warning(Match match, const std::string& reason) {
  match.at_most = Verdict::warn;
  if (!reason.empty()) {
    match.detail = reason;
    match.replaces_why = true;
  }
  return match;
}

}  // namespace argvet
