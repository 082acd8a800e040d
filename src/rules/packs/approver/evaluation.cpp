#include <vector>

#include "rules/checks.hpp"
#include "rules/packs/approver/arithmetic.hpp"

namespace argvet {
namespace {

/// What only the walk can show: a builtin behind quotes or a launcher, and a shell string put together from pieces.
std::optional<std::string_view> evaluated_by(const Invocation& invocation, Budget& budget) {
  for (const Code& code : invocation.code) {
    if (code.language != Language::shell || code.form == Code::Form::file) continue;
    budget.spend_on_text(code.text.text.size(), invocation.span);
    if (const auto found = scan_arithmetic(code.text.text, budget)) return found->detail;
  }
  if (invocation.calls_function || !may_evaluate_operands(invocation.name)) return std::nullopt;
  std::vector<WrittenWord> words;
  for (const Word& word : invocation.argv.subspan(1)) {
    // A wildcard lets the name of some file stand in. `a[1]` matches nothing but a1.
    const bool open = word.has(Part::Kind::unknown) || (!word.known() && word.text.find_first_of("*?") != npos);
    words.push_back({open ? word.known_prefix() : word.text, !open});
  }
  return evaluated_operand(invocation.name, words);
}

}  // namespace

Matches check_evaluation(const RuleContext& context) {
  Matches matches;
  if (!context.wants(rule::kArithmeticOperandUnfixed)) return matches;
  const std::string_view command = context.request.command;
  if (const std::optional<UnfixedArithmetic> found = scan_arithmetic(command, context.budget)) {
    const std::string part = shortened(command.substr(found->span.start, found->span.size()), 60);
    matches.push_back({rule::kArithmeticOperandUnfixed, -1, concat({"At `", part, "`: ", found->detail}), found->span});
    return matches;
  }
  for (const Invocation* invocation : context.trace.invocations) {
    if (invocation->script != nullptr) continue;
    if (const auto detail = evaluated_by(*invocation, context.budget)) {
      matches.push_back({rule::kArithmeticOperandUnfixed, invocation->index, std::string(*detail)});
    }
  }
  return matches;
}

}  // namespace argvet
