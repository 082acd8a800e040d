#include <algorithm>

#include "rules/checks.hpp"

// Applying a plan that nobody has seen.
namespace argvet {
namespace {

bool skips_question(const Invocation& apply) {
  // Terragrunt hands on what follows `--`, so the parsed options do not have it.
  const auto approves = [](const Word& word) {
    return word.is("-auto-approve|--auto-approve|-auto-approve=true|--auto-approve=true");
  };
  const auto adds_approval = [](const Assignment& each) {
    return each.name.starts_with("TF_CLI_ARGS") && contains(each.value.text, "-auto-approve");
  };
  const bool covers_all = apply.args.has("--all") || apply.args.operand_is(0, "run-all|apply-all|stack");
  return std::ranges::any_of(apply.argv, approves) || std::ranges::any_of(apply.environment, adds_approval) ||
         (covers_all && apply.args.has("--non-interactive|--terragrunt-non-interactive"));
}

/// This also holds for the output of the program `yes`, whose text is `$(yes)`.
bool is_answered(const Invocation& apply) { return apply.input != nullptr && contains(apply.input->text, "yes"); }

bool applies_destroy_plan(const RuleContext& context, const Invocation& apply) {
  context.budget.spend(cost::skim(context.trace.invocations.size()), apply.span);
  return std::ranges::any_of(context.trace.invocations, [&](const Invocation* each) {
    const Word* plan = each->name == apply.name && each->args.has("--destroy") ? each->args.value("--out") : nullptr;
    return plan != nullptr && same_value(*plan, apply.argv.back());
  });
}

}  // namespace

std::optional<Match> refine_unreviewed_apply(const RuleContext& context, const Invocation& invocation,
                                             const Match& match) {
  return keep_if(skips_question(invocation) || is_answered(invocation) || applies_destroy_plan(context, invocation),
                 match);
}

}  // namespace argvet
