#include "rules/matcher.hpp"

#include <algorithm>

#include "evidence/git/branches.hpp"
#include "evidence/services/production.hpp"
#include "paths/glob.hpp"
#include "rules/built_in.hpp"

namespace argvet {
namespace {

template <class Range, class Test>
bool any(const Range& range, const Test& test) {
  return std::any_of(range.begin(), range.end(), test);
}

template <class Range, class Test>
bool all(const Range& range, const Test& test) {
  return std::all_of(range.begin(), range.end(), test);
}

/// A flag such as `-auto-approve` is also found as written, whatever the parser made of it.
bool is_named(const Option& option, std::string_view flags) {
  return is_one_of(option.name, flags) || is_one_of(option.word->text.substr(0, option.word->text.find('=')), flags);
}

bool has_value(const Arguments& args, const FlagValues& condition) {
  const auto holds = [&](const Option& option) {
    if (!is_named(option, condition.flag)) return false;
    const std::string_view written = option.word->text;
    const std::string value =
        lower_case(option.value != nullptr ? option.value->text
                                           : written.substr(std::min(written.find('='), written.size() - 1) + 1));
    return any(condition.values, [&](std::string_view wanted) { return glob_matches(lower_case(wanted), value); });
  };
  return any(args.options, holds) || any(args.globals, holds);
}

/// Whether the operand is a path, perhaps within a URL, of exactly that depth below that root.
bool is_path(std::string_view operand, const ArgPath& wanted) {
  if (const std::size_t scheme = operand.find("://"); scheme != npos) {
    operand.remove_prefix(std::min(operand.find('/', scheme + 3), operand.size()));
  }
  std::size_t segments = 0;
  for (const std::string_view segment : Split(operand.substr(0, operand.find_first_of("?#")), '/')) {
    if (!segment.empty() && ++segments == 1 && segment != wanted.root) return false;
  }
  return segments == wanted.segments;
}

bool operand_matches(std::span<const Word> operands, std::size_t index, std::string_view wanted) {
  return wanted.empty() || (index < operands.size() && matches_one_of(operands[index].text, wanted));
}

bool operands_match(const Pattern& pattern, std::span<const Word> operands) {
  const auto some_matches = [&](std::string_view wanted) {
    return any(operands, [&](const Word& operand) { return matches_one_of(operand.text, wanted); });
  };
  const auto some_starts = [&](std::string_view prefix) {
    return any(operands, [&](const Word& operand) { return operand.starts_with(prefix) == Answer::yes; });
  };
  const auto some_is_path = [&](const ArgPath& path) {
    return any(operands, [&](const Word& operand) { return is_path(operand.text, path); });
  };
  return operand_matches(operands, 0, pattern.subcommand) && operand_matches(operands, 1, pattern.subcommand2) &&
         operands.size() >= pattern.min_operands && operands.size() <= pattern.max_operands &&
         all(pattern.operands, some_matches) && !any(pattern.not_operands, some_matches) &&
         (pattern.arg_prefixes.empty() || any(pattern.arg_prefixes, some_starts)) &&
         (pattern.arg_paths.empty() || any(pattern.arg_paths, some_is_path));
}

bool options_match(const Pattern& pattern, const Arguments& args) {
  const auto has = [&](std::string_view flags, bool (*counts)(const Option&)) {
    const auto is_wanted = [&](const Option& option) { return is_named(option, flags) && counts(option); };
    // Before a subcommand, a letter can mean something else than after it: `git -C`, `git switch -C`.
    return any(args.options, is_wanted) || any(args.globals, [&](const Option& option) {
             return (pattern.subcommand.empty() || option.name.size() > 2) && is_wanted(option);
           });
  };
  const auto has_flag = [&](std::string_view flags) { return has(flags, [](const Option&) { return true; }); };
  const auto exempts = [&](std::string_view flags) {
    return has(flags, [](const Option& option) { return !option.word->text.ends_with("=false"); });
  };
  const auto holds = [&](const FlagValues& condition) { return has_value(args, condition); };
  return all(pattern.flags, has_flag) && !any(pattern.not_flags, exempts) && all(pattern.flag_values, holds) &&
         !any(pattern.not_flag_values, holds) && !has_flag("--help");
}

/// The arguments, parsed again if the pattern knows of more options that take a value.
Arguments arguments_for(const RuleContext& context, const Pattern& pattern, const Invocation& invocation) {
  if (!pattern.may_take_more_values()) return invocation.args;
  std::string valued(pattern.value_flags);
  for (const FlagValues& condition : pattern.flag_values) {
    if (any(invocation.args.options,
            [&](const Option& option) { return option.value == nullptr && is_named(option, condition.flag); })) {
      valued += concat({"|", condition.flag});
    }
  }
  if (valued.empty()) return invocation.args;
  static constexpr Program kUndescribed;
  const Program& program = invocation.program != nullptr ? *invocation.program : kUndescribed;
  return parse_arguments(context.arena, invocation.argv.subspan(1), program.syntax, program.subcommands, valued);
}

bool is_assigned(const Invocation& invocation, std::string_view wanted) {
  const auto holds = [&](std::string_view name, const Word* value) {
    return value != nullptr && matches_one_of(concat({name, "=", value->text}), wanted);
  };
  for (const std::string_view choice : Split(wanted, '|')) {
    const std::string_view name = choice.substr(0, choice.find('='));
    if (holds(name, invocation.variable(name))) return true;
  }
  return any(invocation.environment, [&](const Assignment& each) { return holds(each.name, &each.value); });
}

/// `targets` may hold wildcards too, as those of `git push --all` do.
bool names_branch(evidence::Branches& branches, const evidence::PushTarget& targets, std::string_view wanted) {
  for (const std::string_view choice : Split(wanted, '|')) {
    const auto is_target = [&](std::string_view name) { return targets.includes(name); };
    const auto is_wanted = [&](std::string_view name) { return glob_matches(choice, name); };
    if (choice == kDefaultBranch ? !targets.branches.empty() && any(branches.trunks_of(targets.remote), is_target)
                                 : is_target(choice) || any(targets.branches, is_wanted)) {
      return true;
    }
  }
  return false;
}

bool branches_match(const RuleContext& context, const Pattern& pattern, int index) {
  if (pattern.current_branch.empty() && pattern.pushed_branch.empty()) return true;
  evidence::Branches branches(context.inspector, index);
  if (!pattern.current_branch.empty()) {
    const std::optional<std::string> current = branches.current();
    if (!current || !names_branch(branches, {"origin", {*current}}, pattern.current_branch)) return false;
  }
  return pattern.pushed_branch.empty() || (context.trace.at(index).args.operand_is(0, "push") &&
                                           names_branch(branches, branches.push_target(), pattern.pushed_branch));
}

/// The conditions that need no look.
bool words_match(const RuleContext& context, const Pattern& pattern, const Invocation& invocation, bool after_cd) {
  if (pattern.after_cd && !after_cd) return false;
  if (!pattern.may_take_more_values() && !operand_matches(invocation.args.operands, 0, pattern.subcommand))
    return false;
  if (!invocation.runs(pattern.command)) return false;
  context.budget.spend(cost::search(invocation.argv.size()), invocation.span);
  const Arguments args = arguments_for(context, pattern, invocation);
  return operands_match(pattern, args.operands) && options_match(pattern, args) &&
         all(pattern.environment, [&](std::string_view wanted) { return is_assigned(invocation, wanted); });
}

/// A cluster or a cloud's stand-in on this machine is there to be thrown away.
Match lowered_if_local(const RuleContext& context, Match match) {
  const std::string target = evidence::local_target(context.inspector, match.invocation);
  if (target.empty()) return match;
  match.successor = "Go on if that is intended.";
  return as_warning(std::move(match), concat({"It acts on `", shortened(target, 80), "`, which is on this machine."}));
}

/// What the index must have for a rule to be worth trying.
std::uint64_t subcommand_bits(const Invocation& invocation) {
  const std::span<const Word> operands = invocation.args.operands;
  if (operands.empty()) return kUnsettledSubcommand;
  const Word& first = invocation.argv[1];
  const bool is_settled = first.known() && !first.text.starts_with('-');
  return subcommand_bit(operands.front().text) | (is_settled ? 0 : kUnsettledSubcommand);
}

std::optional<Match> match_rule(const RuleContext& context, const Rule& rule, int index, bool after_cd) {
  const Invocation& invocation = context.trace.at(index);
  for (const Pattern& pattern : rule.patterns) {
    if (!words_match(context, pattern, invocation, after_cd)) continue;
    Match match{RuleId(rule.id), index};
    if (!context.wants(match.rule)) break;
    if (pattern.production) {
      const Word* target = evidence::production_target(context.inspector, index);
      if (target == nullptr) continue;
      match.detail = evidence::production_note(*target);
    }
    if (!branches_match(context, pattern, index)) continue;
    std::optional<Match> refined =
        rule.refine.empty() ? match : built_in_refinement(rule.refine)(context, invocation, match);
    return refined && rule.pack != "custom" ? lowered_if_local(context, *std::move(refined)) : refined;
  }
  return std::nullopt;
}

}  // namespace

bool matches_a_pattern(const RuleContext& context, int invocation) {
  return any(context.registry.for_program(context.trace.at(invocation).name), [&](const IndexEntry& entry) {
    if (entry.rule->tier < Verdict::ask || entry.rule->scope != Scope::anywhere) return false;
    const std::optional<Match> match = match_rule(context, *entry.rule, invocation, false);
    return match && match->at_most >= Verdict::ask && context.wants(match->rule);
  });
}

Matches match_patterns(const RuleContext& context) {
  bool after_cd = false;
  int index = 0;
  Matches found;
  const auto try_rules = [&](std::span<const IndexEntry> entries, std::span<const IndexEntry> tried) {
    if (entries.empty()) return;
    const std::uint64_t subcommands = subcommand_bits(context.trace.at(index));
    const auto may_match = [&](const IndexEntry& entry) { return (entry.subcommands & subcommands) != 0; };
    for (const IndexEntry& entry : entries) {
      const auto was_tried = [&](const IndexEntry& other) { return other.rule == entry.rule && may_match(other); };
      if (!may_match(entry) || any(tried, was_tried)) continue;
      if (std::optional<Match> match = match_rule(context, *entry.rule, index, after_cd))
        found.push_back(std::move(*match));
    }
  };
  for (const Invocation* invocation : context.trace.invocations) {
    const std::span<const IndexEntry> by_name = context.registry.for_program(invocation->name);
    try_rules(by_name, {});
    if (!invocation->family.empty()) try_rules(context.registry.for_program(invocation->family), by_name);
    after_cd = after_cd || invocation->name == "cd" || invocation->name == "pushd";
    ++index;
  }
  return found;
}

}  // namespace argvet
