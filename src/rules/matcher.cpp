#include "rules/matcher.hpp"

#include <algorithm>

#include "evidence/git/branches.hpp"
#include "evidence/services/production.hpp"
#include "paths/glob.hpp"
#include "rules/built_in.hpp"

namespace argvet {
namespace {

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
    return std::ranges::any_of(condition.values,
                               [&](std::string_view wanted) { return glob_matches(lower_case(wanted), value); });
  };
  return std::ranges::any_of(args.options, holds) || std::ranges::any_of(args.globals, holds);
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
    return std::ranges::any_of(operands, [&](const Word& operand) { return matches_one_of(operand.text, wanted); });
  };
  const auto some_starts = [&](std::string_view prefix) {
    return std::ranges::any_of(operands,
                               [&](const Word& operand) { return operand.starts_with(prefix) == Answer::yes; });
  };
  const auto some_is_path = [&](const ArgPath& path) {
    return std::ranges::any_of(operands, [&](const Word& operand) { return is_path(operand.text, path); });
  };
  return operand_matches(operands, 0, pattern.subcommand) && operand_matches(operands, 1, pattern.subcommand2) &&
         operands.size() >= pattern.min_operands && operands.size() <= pattern.max_operands &&
         std::ranges::all_of(pattern.operands, some_matches) &&
         std::ranges::none_of(pattern.not_operands, some_matches) &&
         (pattern.arg_prefixes.empty() || std::ranges::any_of(pattern.arg_prefixes, some_starts)) &&
         (pattern.arg_paths.empty() || std::ranges::any_of(pattern.arg_paths, some_is_path));
}

bool options_match(const Pattern& pattern, const Arguments& args) {
  const auto has = [&](std::string_view flags, bool (*counts)(const Option&)) {
    const auto is_wanted = [&](const Option& option) { return is_named(option, flags) && counts(option); };
    // Before a subcommand, a letter can mean something else than after it: `git -C`, `git switch -C`.
    return std::ranges::any_of(args.options, is_wanted) || std::ranges::any_of(args.globals, [&](const Option& option) {
             return (pattern.subcommand.empty() || option.name.size() > 2) && is_wanted(option);
           });
  };
  const auto has_flag = [&](std::string_view flags) { return has(flags, [](const Option&) { return true; }); };
  const auto exempts = [&](std::string_view flags) {
    return has(flags, [](const Option& option) { return !option.word->text.ends_with("=false"); });
  };
  const auto holds = [&](const FlagValues& condition) { return has_value(args, condition); };
  return std::ranges::all_of(pattern.flags, has_flag) && std::ranges::none_of(pattern.not_flags, exempts) &&
         std::ranges::all_of(pattern.flag_values, holds) && std::ranges::none_of(pattern.not_flag_values, holds) &&
         !has_flag("--help");
}

/// The arguments, parsed again if the pattern knows of more options that take a value.
Arguments arguments_for(const RuleContext& context, const Pattern& pattern, const Invocation& invocation) {
  if (!pattern.may_take_more_values()) return invocation.args;
  std::string valued(pattern.value_flags);
  for (const FlagValues& condition : pattern.flag_values) {
    if (std::ranges::any_of(invocation.args.options, [&](const Option& option) {
          return option.value == nullptr && is_named(option, condition.flag);
        })) {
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
  return std::ranges::any_of(invocation.environment,
                             [&](const Assignment& each) { return holds(each.name, &each.value); });
}

/// `targets` may hold wildcards too, as those of `git push --all` do.
bool names_branch(evidence::Branches& branches, const evidence::PushTarget& targets, std::string_view wanted) {
  for (const std::string_view choice : Split(wanted, '|')) {
    const auto is_target = [&](std::string_view name) { return targets.includes(name); };
    const auto is_wanted = [&](std::string_view name) { return glob_matches(choice, name); };
    if (choice == kDefaultBranch
            ? !targets.branches.empty() && std::ranges::any_of(branches.trunks_of(targets.remote), is_target)
            : is_target(choice) || std::ranges::any_of(targets.branches, is_wanted)) {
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
         std::ranges::all_of(pattern.environment,
                             [&](std::string_view wanted) { return is_assigned(invocation, wanted); });
}

/// A cluster or a cloud's stand-in on this machine is there to be thrown away.
Match lowered_if_local(const RuleContext& context, Match match) {
  const std::string target = evidence::local_target(context.inspector, match.invocation);
  if (target.empty()) return match;
  match.successor = "Leave this step out, unless it was meant.";
  return as_warning(std::move(match), concat({"It acts on `", shortened(target, 80), "`, which is on this machine."}));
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
  return std::ranges::any_of(context.registry.for_program(context.trace.at(invocation).name),
                             [&](const IndexEntry& entry) {
                               if (entry.rule->tier < Verdict::ask || entry.rule->scope != Scope::anywhere)
                                 return false;
                               const std::optional<Match> match = match_rule(context, *entry.rule, invocation, false);
                               return match && match->at_most >= Verdict::ask && context.wants(match->rule);
                             });
}

Matches match_patterns(const RuleContext& context) {
  bool after_cd = false;
  Matches found;
  for (const Invocation* invocation : context.trace.invocations) {
    const auto try_rule = [&](const Rule& rule) {
      if (auto match = match_rule(context, rule, invocation->index, after_cd)) found.push_back(*std::move(match));
    };
    const std::span<const IndexEntry> by_name = context.registry.for_program(invocation->name);
    for (const IndexEntry& entry : by_name) try_rule(*entry.rule);
    for (const IndexEntry& entry : context.registry.for_program(invocation->family)) {
      if (std::ranges::count(by_name, entry.rule, &IndexEntry::rule) == 0) try_rule(*entry.rule);
    }
    after_cd = after_cd || is_one_of(invocation->name, "cd|pushd");
  }
  return found;
}

}  // namespace argvet
