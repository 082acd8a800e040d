#include "programs/usage.hpp"

#include <algorithm>

#include "paths/glob.hpp"
#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Which form of a program an argv takes, and how far that proves what it changes.
namespace argvet {
namespace {

/// Variables through which any program may be made to run other code, or another program to run in its place.
constexpr std::string_view kCodeVariables =
    "PATH|HOME|XDG_CONFIG_HOME|LD_*|DYLD_*|BASH_ENV|ENV|LESS*|*PAGER|*EDITOR|*BROWSER|*_OPTIONS|*_CONFIG*|*_COMMAND|"
    "*ASKPASS|GIT_EXTERNAL_DIFF|GIT_EXEC_PATH|GIT_SSH|GIT_TRACE*|CURL_HOME";

bool changes_what_runs(const Assignment& assignment) {
  const bool turns_off =
      assignment.name.ends_with("PAGER") && (assignment.value.text.empty() || assignment.value.is("cat"));
  return !turns_off && matches_one_of(assignment.name, kCodeVariables);
}

/// As `export PAGER=job` does, for the programs after it.
bool declares_what_runs(Arena& arena, const ProgramUsage& usage) {
  if (!usage.form->traits.has(Trait::declares_variables)) return false;
  return std::ranges::any_of(usage.args.operands, [&](const Word& operand) {
    const std::string_view name = operand.text.substr(0, operand.text.find_first_of("+="));
    return changes_what_runs({name, after_prefix(arena, operand, concat({name, "="})).value_or(operand)});
  });
}

bool writes_or_launches(const WordRole& role) {
  return role.kind != WordRole::Kind::file || role.access >= Access::write;
}

class UsageReader {
 public:
  UsageReader(const Arguments& args, const IsNoOption& is_no_option) : args_(args) {
    const auto may_be_anything = [&](const Unknown* unknown) {
      if (unknown == nullptr) return false;
      return unknown->source == Unknown::Source::variable || unknown->source == Unknown::Source::file ||
             (unknown->source == Unknown::Source::output && !(is_no_option && is_no_option(*unknown)));
    };
    const auto may_split_into_option = [&](const Word& word) {
      return std::ranges::any_of(
          word.parts, [&](const Part& part) { return may_be_anything(part.unknown) && part.unknown->splits; });
    };
    const auto may_be_option = [&](const Word& word) {
      return may_be_anything(word.leading_unknown()) || may_split_into_option(word);
    };
    const auto value_may_split = [&](const Option& option) {
      return option.value != nullptr && may_split_into_option(*option.value);
    };
    hides_options_ = args.has_unread_word ||
                     std::ranges::any_of(args.operands.first(args.among_options), may_be_option) ||
                     std::ranges::any_of(args.options, value_may_split);
  }

  void choose_form(ProgramUsage& usage) const {
    bool may_be_worse = false;
    for (const ProgramForm& form : usage.program->forms) {
      const Answer applies = holds(form.condition);
      if (applies == Answer::maybe) {
        may_be_worse = may_be_worse || !form.read_only || std::ranges::any_of(form.roles, writes_or_launches);
      } else if (applies == Answer::yes) {
        usage.form = &form;
        usage.side_effects = has(form.unsafe_flags) == Answer::yes ? SideEffects::any : form.side_effects;
        if (usage.side_effects < SideEffects::unproven && (may_be_worse || !is_proven(form)))
          usage.side_effects = SideEffects::unproven;
        return;
      }
    }
  }

 private:
  /// Many programs take a prefix for a long option, whether or not their spec lists all options.
  Answer has(std::string_view flags) const {
    if (flags.empty()) return Answer::no;
    if (args_.has(flags)) return Answer::yes;
    const auto may_stand_for_one = [&](const Option& option) {
      // In another program of the family the option may take no value.
      const std::string_view value = option.value != nullptr ? option.value->text : std::string_view{};
      return (option.name.size() > 2 && contains(flags, option.name)) ||
             is_one_of(value.substr(0, value.find('=')), flags);
    };
    return hides_options_ || std::ranges::any_of(args_.options, may_stand_for_one) ? Answer::maybe : Answer::no;
  }

  Answer holds(const FormCondition& condition) const {
    std::size_t depth = 0;
    Answer answer = Answer::yes;
    for (const std::string_view choices : Split(condition.subcommand, ' ')) {
      if (depth == args_.operands.size()) return Answer::no;
      const Word& word = args_.operands[depth++];
      if (!word.known()) return Answer::maybe;
      if (!is_one_of(word.text, choices)) return Answer::no;
    }
    if (!condition.flags.empty()) answer = has(condition.flags);
    if (!condition.only_flags.empty() && !args_.has_only(condition.only_flags)) return Answer::no;
    const std::span<const Word> operands = args_.operands_from(depth);
    if (operands.size() > condition.max_operands) return Answer::no;
    if (operands.size() >= condition.min_operands) return answer;
    return std::min(answer, std::ranges::any_of(operands, may_be_several) ? Answer::maybe : Answer::no);
  }

  bool knows_every_option(const ProgramForm& form) const {
    const auto is_known = [&](const Option& option) {
      const auto names_it = [&](std::string_view flags) { return is_one_of(option.name, flags); };
      return option.is_listed || names_it(form.condition.flags) || names_it(form.condition.only_flags) ||
             names_it(form.recursive_flags);
    };
    return std::ranges::all_of(args_.options, is_known) && std::ranges::all_of(args_.globals, &Option::is_listed);
  }

  /// Whether an operand of unknown number may put another word in the place that is selected.
  bool may_shift(const ProgramForm& form, const Selector& selector) const {
    const std::span<const Word> operands = args_.operands_from(form.condition.depth());
    if (selector.source == Selector::Source::last_operand) return !operands.empty() && may_be_several(operands.back());
    if (selector.source != Selector::Source::operands) return false;
    const std::size_t counted = selector.first + (selector.count == npos ? 0 : selector.count);
    return std::ranges::any_of(operands.first(std::min(counted, operands.size())), may_be_several);
  }

  /// Whether no option that the spec lacks, and no word that the line leaves open, can make the form do more.
  bool is_proven(const ProgramForm& form) const {
    if (!knows_every_option(form)) return false;
    if (!form.read_only || !form.condition.only_flags.empty()) {
      if (hides_options_) return false;
    }
    if (form.condition.max_operands != npos && std::ranges::any_of(args_.operands, may_be_several)) return false;
    for (const WordRole& role : form.roles) {
      for (const Selector& selector : writes_or_launches(role) ? role.words : Selectors{}) {
        if (has(selector.flags) == Answer::maybe || may_shift(form, selector)) return false;
      }
    }
    return has(form.unsafe_flags) == Answer::no;
  }

  const Arguments& args_;
  bool hides_options_ = false;
};

}  // namespace

ProgramUsage read_usage(Arena& arena, std::string_view name, std::span<const Word> argv,
                        std::span<const Assignment> environment, std::span<const NamedProgram> configured,
                        const IsNoOption& is_no_option) {
  ProgramUsage usage{.name = name, .program = find_program(name, configured)};
  // On a case-blind disk `RM` starts rm.
  const bool is_respelled = usage.program == nullptr && !name.starts_with('$') && lower_case(name) != name &&
                            find_program(lower_case(name), configured) != nullptr;
  if (is_respelled) {
    usage.name = arena.keep_text(lower_case(name));
    usage.program = find_program(usage.name, configured);
  }
  if (usage.program != nullptr && !usage.program->alias_of.empty()) {
    usage.name = usage.program->alias_of;
    usage.program = find_program(usage.name, configured);
  } else if (name.starts_with('$') && !argv.front().known()) {
    usage.name = {};
  }
  if (usage.program == nullptr || usage.program->forms.empty()) {
    return {.name = usage.name, .args = parse_arguments(arena, argv.subspan(1), {})};
  }
  usage.args = parse_arguments(arena, argv.subspan(1), usage.program->syntax, usage.program->subcommands);
  UsageReader(usage.args, is_no_option).choose_form(usage);
  if (argv.size() == 2 && argv[1].is("--help|--version") && usage.form->roles.empty()) {
    usage.side_effects = SideEffects::none;
  } else if (usage.args.has("--help") && !usage.form->read_only) {
    // Its effects are not listed then, but not every version takes the word for a plea for help.
    usage.side_effects = std::max(usage.side_effects, SideEffects::unproven);
  }
  // A project's script may have the name of a program.
  if (is_respelled || (!usage.program->configured && !names_installed_program(argv.front())))
    usage.side_effects = SideEffects::any;
  if (std::ranges::any_of(environment, changes_what_runs) || declares_what_runs(arena, usage)) {
    usage.side_effects = std::max(usage.side_effects, SideEffects::unproven);
  }
  return usage;
}

}  // namespace argvet
