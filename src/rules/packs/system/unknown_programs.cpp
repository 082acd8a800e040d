#include <algorithm>

#include "paths/glob.hpp"
#include "rules/checks.hpp"

// Programs that neither a spec nor a pattern knows, judged by their words alone.
namespace argvet {
namespace {

constexpr std::string_view kDestructiveVerbs =
    "delete|del|destroy|drop|purge|wipe|remove|rm|erase|nuke|terminate|truncate|reset|prune|flush|teardown";
constexpr std::string_view kHarmlessVerbs = "help|list|ls|show|get|search|find|grep|add|create|install|test";
constexpr std::string_view kConfirmations =
    "-y|-f|--yes|--force|--confirm|--assume-yes|--assumeyes|--auto-approve|--no-confirm|--noconfirm|--no-prompt|"
    "--no-input|--noinput|--non-interactive|--no-interaction|--skip-confirm*|--yes-*";
/// Later operands are names and not commands.
constexpr std::size_t kMostCommandWords = 4;

/// The operand that says to destroy something: `delete`, `db:drop`, `destroy-cluster`.
const Word* destructive_verb(std::span<const Word> operands) {
  for (const Word& operand : operands.first(std::min(operands.size(), kMostCommandWords))) {
    if (operand.is(kHarmlessVerbs)) break;
    const std::string_view last = operand.text.substr(operand.text.rfind(':') + 1);
    if (operand.text.find_first_of("./ ") == npos && is_one_of(*Split(last, '-'), kDestructiveVerbs)) return &operand;
  }
  return nullptr;
}

/// A flag such as `-force` is found as it is written.
const Option* confirmation_in(const Arguments& args) {
  const auto confirms = [](const Option& option) {
    const std::string_view written = option.word->text;
    if (written.ends_with("=false")) return false;
    const bool is_cluster = !written.starts_with("--") && written.size() <= 4;
    return matches_one_of(is_cluster || written.starts_with("--") ? std::string(option.name) : concat({"-", written}),
                          kConfirmations);
  };
  const auto found = std::ranges::find_if(args.options, confirms);
  return found == args.options.end() ? nullptr : &*found;
}

}  // namespace

Matches check_unknown_programs(const RuleContext& context) {
  Matches matches;
  const std::vector<const Invocation*>& all = context.trace.invocations;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Invocation& invocation = *all[index];
    const Arguments& args = invocation.args;
    if (invocation.program != nullptr || invocation.name.empty() || invocation.calls_function) continue;
    // A script that was read is judged by what it does.
    if (index + 1 < all.size() && all[index + 1]->launcher == static_cast<int>(index)) continue;
    const Word* verb = args.options.empty() ? nullptr : destructive_verb(args.operands);
    const Option* confirmation = verb != nullptr ? confirmation_in(args) : nullptr;
    if (confirmation == nullptr || args.has("--help|--dry-run|--dryrun") ||
        !context.registry.for_program(invocation.name).empty())
      continue;
    matches.push_back({rule::kUnknownProgramDeletes, static_cast<int>(index),
                       concat({"It is told to `", shortened(verb->text, 40), "`, and `",
                               shortened(*Split(confirmation->word->text, '='), 40), "` skips the question."})});
  }
  return matches;
}

}  // namespace argvet
