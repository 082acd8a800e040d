#include <algorithm>

#include "flow/launch/code_files.hpp"
#include "flow/walk/step.hpp"
#include "paths/paths.hpp"
#include "programs/describe.hpp"
#include "programs/usage.hpp"

// Simple commands.
namespace argvet::flow {
namespace {

using syntax::Node;

/// The program that an unknown word goes by: `$(which git)`. A variable gives `$NAME`, for the specs to look up.
std::string_view name_behind(Walker& walker, const Unknown& unknown) {
  if (unknown.source == Unknown::Source::output && unknown.producer >= 0) {
    const Invocation& finder = walker.trace.at(unknown.producer);
    const bool looks_up = finder.runs("which") || (finder.runs("command|type") && finder.args.has("-v|-p|-P"));
    return looks_up && finder.args.operands.size() == 1 && finder.args.operands.front().known()
               ? base_name(finder.args.operands.front().text)
               : std::string_view{};
  }
  // A default is walked on its own.
  if (unknown.source != Unknown::Source::variable || unknown.has_default) return {};
  return walker.arena.join({"$", unknown.name});
}

/// The base name of the program, which `"$ROOT"/bin/rails` fixes too.
std::string_view program_name(Walker& walker, const Word& word) {
  const std::string_view name = base_name(word.text);
  if (word.known()) return name;
  const Part& last = word.parts.back();
  if (word.parts.size() == 1 && last.unknown != nullptr) return name_behind(walker, *last.unknown);
  return last.kind == Part::Kind::literal && last.text.size() > name.size() ? name : std::string_view{};
}

const State* after_printing(Walker& walker, const State* state, const Word& text, bool is_inexact = false) {
  State* printed = walker.arena.keep(*state);
  printed->print(walker.arena, text);
  if (is_inexact) printed->mark_output_inexact(walker.arena);
  return printed;
}

/// What a program that launches nothing leaves behind: its output, and the statuses it may have.
Outcome finish(Walker& walker, const Invocation& invocation, const Call& call, const State* state,
               const Context& context) {
  const State* printed = state;
  if (context.captures) {
    const Unknown output{.source = Unknown::Source::output, .producer = call.index};
    printed = after_printing(
        walker, state,
        call.output ? *call.output
                    : unknown_word(walker.arena, output, walker.arena.join({"$(", invocation.argv.front().text, ")"}),
                                   call.span),
        call.output && context.input_varies && !invocation.has(Trait::succeeds));
  }
  if (!call.output) return Outcome::either(printed);
  if (invocation.name == "false") return {{}, States(printed)};
  if (invocation.name == "mktemp") return {States(printed), States(state)};
  return invocation.has(Trait::succeeds) ? Outcome::success(printed) : Outcome::either(printed);
}

/// What the parts of the code that the line leaves open may do.
SideEffects side_effects_of_unread(const Code& code) {
  if (std::ranges::all_of(code.text.parts, &Part::unknown)) return SideEffects::any;
  return has_only_tame_unknowns(code.text) ? SideEffects::none : SideEffects::unproven;
}

/// Rake puts each `NAME=value` operand into its own environment.
void add_assigned_operands(Arena& arena, Invocation& invocation) {
  List<Assignment> environment(arena);
  environment.add_all(invocation.environment);
  for (const Word& operand : invocation.args.operands) {
    std::span<const Word> one(&operand, 1);
    environment.add_all(take_assignments(arena, one));
  }
  invocation.environment = environment.items();
}

/// Sorts the argv by its program's spec.
void identify(Walker& walker, Invocation& invocation) {
  const auto is_no_option = [&](const Unknown& output) {
    return output.producer >= 0 && walker.trace.at(output.producer).has(Trait::prints_no_options);
  };
  const ProgramUsage usage = read_usage(walker.arena, program_name(walker, invocation.argv.front()), invocation.argv,
                                        invocation.environment, walker.configured_programs, is_no_option);
  invocation.name = usage.name;
  if (usage.program != nullptr && usage.program->family() != usage.name) invocation.family = usage.program->family();
  invocation.program = usage.program;
  invocation.form = usage.form;
  invocation.args = usage.args;
  invocation.side_effects = usage.side_effects;
  // The shell itself searches PATH, so that needs no export.
  if (invocation.shell != nullptr && invocation.shell->variables.find("PATH") != nullptr)
    invocation.side_effects = std::max(invocation.side_effects, SideEffects::unproven);
  if (invocation.has(Trait::takes_assignments)) add_assigned_operands(walker.arena, invocation);
}

void describe(Walker& walker, Invocation& invocation, Call& call, const State& state, const Context& context) {
  describe_call(call);
  if (invocation.runs("git")) follow_git_alias(walker, invocation, call);
  // A project's script may have the name of a program, as `scripts/test` does.
  if (contains(invocation.argv.front().text, '/')) {
    if (const std::optional<Launch> launch = as_script(walker, call, state, context)) {
      call.launches.add(*launch);
      call.side_effects = SideEffects::none;
    }
  }
  for (Code& code : call.code.items()) {
    code = with_known_text(walker, code, state, context);
    read_code(walker, code, call, state, context,
              [&](std::string_view name) { return inherited_value(walker, name, state, context); });
    call.may_also_change(side_effects_of_unread(code));
  }
  for (Launch& launch : call.launches) {
    if (!launch.script) continue;
    launch.script = call.code.add(with_known_text(walker, *launch.script, state, context));
    if (launch.machine == Machine::local) call.may_also_change(side_effects_of_unread(*launch.script));
  }
  invocation.side_effects = call.side_effects;
  invocation.code = call.code.items();
  invocation.request = call.request;
}

Word home_word(Walker& walker, const State* state, const Context& context) {
  const std::optional<Value> home = Step(walker, state, context).variable("HOME");
  return home && !home->empty() ? home->front() : Word{};
}

/// For `name=value` and redirections without a program.
Outcome run_without_program(Walker& walker, const Node& node, Step& step, const Context& context) {
  for (const syntax::Word& assignment : node.assignments) step.run_assignment(assignment);
  const State* state = step.state();
  // `$(< file)`
  if (node.assignments.empty() && context.sink == Sink::substitution && context.input != nullptr) {
    state = after_printing(walker, state, *context.input);
  }
  if (const State* failed = step.after_failed_substitution()) return {States(state), States(failed)};
  return step.ran_substitution() || !node.redirects.empty() ? Outcome::either(state) : Outcome::success(state);
}

std::span<const Assignment> environment_of(Walker& walker, const Node& node, Step& step, const Context& context) {
  if (node.assignments.empty()) return context.environment;
  // Each assignment sees those before it, but the shell keeps none.
  TemporaryVariables temporary(walker.arena);
  List<Assignment> environment(walker.arena);
  environment.add_all(context.environment);
  for (const syntax::Word& word : node.assignments) {
    const std::string_view name = word.assignment->name;
    temporary.save(*step.state(), step.state()->target_of(name));
    step.run_assignment(word);
    const std::optional<Value> value = step.variable(name);
    const bool is_known = value && !value->empty();
    environment.add({name, is_known ? value->front() : unknown_variable(walker.arena, name, word.span)});
  }
  temporary.restore(step.edit());
  return environment.items();
}

/// In zsh, `=name` is the program of that name.
std::span<const Word> command_words(Walker& walker, const Node& node, Step& step) {
  const std::span<const Word> argv = step.arguments(node.words);
  if (argv.empty()) return argv;
  if (step.options().has(ShellOption::unmodelled) && !step.may_guess())
    return walker.arena.keep_all(std::array{argv.front(), some_elements(walker.arena, "@", node.span)});
  if (!step.options().has(ShellOption::zsh) || !node.words.front().source.starts_with('=')) return argv;
  const std::span<Word> named = walker.arena.keep_all(argv);
  named.front() = slice(walker.arena, argv.front(), 1);
  return named;
}

/// Runs each thing that the command's name may stand for.
Outcome run_named(Walker& walker, const Node& node, std::span<const Word> argv, const State* state,
                  const Context& context, bool guessed) {
  const Function* function = argv.front().known() ? state->functions.find(argv.front().text) : nullptr;
  Outcome outcome;
  for (const Function* each = function; each != nullptr; each = each->other)
    outcome.add(call_function(walker, *each, argv, node.span, *state, context), walker.expansion);
  if (function == nullptr || function->may_be_undefined) {
    Context own = context;
    own.guessed_words = guessed;
    outcome.add(invoke(walker, argv, node.span, state, own, &node), walker.expansion);
  }
  outcome.add(walk_alias(walker, node, argv, *state, context), walker.expansion);
  return outcome;
}

Outcome run_simple(Walker& walker, const Node& node, Step& step, const Context& context) {
  std::span<const Word> argv = command_words(walker, node, step);
  if (context.on_real_match && context.machine == Machine::local) argv = with_real_sources(walker, argv, *step.state());
  Redirections redirections(walker, step, node.redirects, context);
  Context& inside = redirections.context;
  Outcome outcome;
  int index = -1;
  if (argv.empty() || step.aborted()) {
    outcome = run_without_program(walker, node, step, inside);
    redirections.record(*step.state(), node.span, -1);
  } else {
    inside.environment = environment_of(walker, node, step, context);
    const State* state = redirections.enter(step.state());
    index = walker.last_index() + 1;
    redirections.record(*state, node.span, index);
    outcome = redirections.leave(run_named(walker, node, argv, state, inside, step.guessed()));
    // Its redirections last, and are not followed.
    if (context.captures && argv.size() == 1 && argv.front().is("exec"))
      outcome = outcome.changed(walker.expansion, [&](State& each) { each.mark_output_inexact(walker.arena); });
  }
  step.walk_readers(index);
  if (!step.aborted()) return outcome;
  context.exited->failed.add(step.state(), walker.expansion);
  return {};
}

}  // namespace

std::optional<Word> inherited_value(Walker& walker, std::string_view name, const State& state, const Context& context) {
  return Step(walker, &state, context).value_for_command(name);
}

Outcome walk_simple(Walker& walker, const Node& node, Step& step, const Context& context) {
  const State* start = step.state();
  Outcome outcome = run_simple(walker, node, step, context);
  if (step.expander.met_default()) {
    Step with_defaults(walker, start, context, Reading::with_defaults);
    outcome.add(run_simple(walker, node, with_defaults, context), walker.expansion);
  }
  return outcome;
}

Outcome invoke(Walker& walker, std::span<const Word> argv, Span span, const State* state, const Context& context,
               const Node* node) {
  Invocation& invocation = walker.record(argv, span, *state, context);
  const int index = invocation.index;
  invocation.shell = state;
  identify(walker, invocation);
  if (auto outcome = run_builtin(walker, invocation, node, state, context)) return *outcome;
  // A command that the line does not name may be any builtin.
  if (invocation.program == nullptr && node != nullptr && std::ranges::all_of(argv.front().parts, &Part::unknown)) {
    State* doubtful = walker.arena.keep(*state);
    doubtful->doubt_variables(walker.expansion);
    state = doubtful;
  }

  Call call{walker.arena,
            walker.budget,
            invocation.name,
            argv,
            invocation.args,
            context.input,
            invocation.program != nullptr ? home_word(walker, state, context) : Word{},
            index,
            span,
            invocation.form,
            invocation.side_effects};
  call.echo_decodes = state->options.has(ShellOption::echo_escapes);
  call.has_bsd_tools = walker.request.environment.has_bsd_tools && context.machine == Machine::local;
  call.ends_in_new_folder = !walker.new_folders.empty() && invocation.runs("mv|cp") &&
                            context.machine == Machine::local && !invocation.args.operands.empty() &&
                            walker.new_folders.contains(walker.resolve(invocation.args.operands.back(), *state).text);
  describe(walker, invocation, call, *state, context);
  if (context.on_real_match && context.captures && !context.input_varies && !call.output && call.files.empty())
    call.output = rewritten_name(walker, invocation);
  for (const FileUse& use : call.files) add_effect(walker, use, false, index, *state, context);

  Outcome outcome;
  if (argv.size() > 1 && may_vanish(argv.front())) {
    const Budget::Level level(walker.budget, span);
    outcome = invoke(walker, argv.subspan(1), span, state, context);
  }
  const auto follow = [&](const Launch& launch, const Context& inside) {
    const std::size_t unread = walker.trace.unread_scripts.size();
    Outcome followed = follow_launch(walker, launch, index, state, inside);
    if (walker.trace.unread_scripts.size() > unread) invocation.side_effects = SideEffects::any;
    return followed;
  };
  // With one launch, what that prints and how it ends are the launcher's.
  if (call.launches.size() == 1 && !call.output && call.code.size() == (call.launches.back().script ? 1 : 0)) {
    return follow(call.launches.back(), context);
  }
  Context each = context;
  for (const Launch& launch : call.launches) {
    each.captures = false;
    each.occurrence = context.occurrence * 1'000'003 + static_cast<std::uint64_t>(&launch - call.launches.begin());
    follow(launch, each);
  }
  outcome.add(finish(walker, invocation, call, state, context), walker.expansion);
  return outcome;
}

}  // namespace argvet::flow
