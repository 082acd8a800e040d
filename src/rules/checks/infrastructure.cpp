#include <algorithm>

#include "rules/checks/checks.hpp"

// Applying a plan that nobody has seen, and telling the verb of a cloud's client from its other words.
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
  return std::any_of(apply.argv.begin(), apply.argv.end(), approves) ||
         std::any_of(apply.environment.begin(), apply.environment.end(), adds_approval) ||
         (covers_all && apply.args.has("--non-interactive|--terragrunt-non-interactive"));
}

/// This also holds for the output of the program `yes`, whose text is `$(yes)`.
bool is_answered(const Invocation& apply) { return apply.input != nullptr && contains(apply.input->text, "yes"); }

bool applies_destroy_plan(Scene& scene, const Invocation& apply) {
  scene.budget.spend(scene.trace.invocations.size() / 8, apply.span);
  return std::any_of(scene.trace.invocations.begin(), scene.trace.invocations.end(), [&](const Invocation* each) {
    const Word* plan = each->name == apply.name && each->args.has("--destroy") ? each->args.value("--out") : nullptr;
    return plan != nullptr && same_value(*plan, apply.argv.back());
  });
}

}  // namespace

bool refine_unreviewed_apply(Scene& scene, const Invocation& invocation, Match& /*match*/) {
  return skips_question(invocation) || is_answered(invocation) || applies_destroy_plan(scene, invocation);
}

bool refine_deleting_verb(Scene& /*scene*/, const Invocation& invocation, Match& /*match*/) {
  constexpr std::string_view kDeleting =
      "delete|del|rm|bulk-delete|delete-instances|delete-all|delete-now|batch-delete|delete-version|"
      "delete-dangerous|delete-selective|destroy|purge|rebuild|terminate";
  constexpr std::string_view kOthers =
      "help|find|list|ls|describe|show|get|read|tail|query|wait|create|update|set|put|set-policy|publish|call|invoke|"
      "execute|ssh";
  // Without such a word, the pattern has matched by its options.
  const std::span<const Word> words = invocation.args.operands;
  const auto verb = std::ranges::find_if(words, [&](const Word& word) { return word.is(kDeleting); });
  if (verb == words.end()) return true;
  // gcloud also has a group that is named `deploy`.
  const std::size_t group = invocation.args.operand_is(0, "alpha|beta") ? 1 : 0;
  return std::none_of(words.begin(), verb, [&](const Word& word) {
    return word.is(kOthers) || (word.is("deploy") && &word != words.data() + group);
  });
}

}  // namespace argvet
