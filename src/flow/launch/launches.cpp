#include <algorithm>
#include <vector>

#include "flow/launch/code_files.hpp"
#include "flow/launch/script_budget.hpp"
#include "flow/walk/walker.hpp"
#include "parse/parse.hpp"

// Following what a program starts.
namespace argvet::flow {
namespace {

/// The words' own span if they are written in the launcher or in its code, which may be a here-document.
Span span_of(std::span<const Word> argv, const Invocation& launcher) {
  const Span span{argv.front().span.start, std::max(argv.front().span.end, argv.back().span.end)};
  const auto holds = [&](Span whole) { return span.start >= whole.start && span.end <= whole.end && span.size() > 0; };
  const bool in_code = !launcher.code.empty() && holds(launcher.code.front().text.span);
  return in_code || holds(launcher.span) ? span : launcher.span;
}

/// Moves `state` and `context` to another machine.
void cross_over(Walker& walker, const Launch& launch, State& state, Context& context) {
  Arena& arena = walker.arena;
  List<ResolvedMount> mounts(arena);
  // A container on another machine mounts that machine's folders.
  for (const Mount& mount : context.machine == Machine::local ? launch.mounts : std::span<const Mount>{}) {
    mounts.add(
        {walker.resolve(mount.host, state), resolve(arena, mount.inside, fixed_path("/"), walker.request.environment)});
  }
  context.mounts = mounts.items();
  context.machine = launch.machine;
  context.environment = {};
  context.settled_assignments = 0;
  const auto source = launch.machine == Machine::remote ? Unknown::Source::home : Unknown::Source::variable;
  const Word start = unknown_word(arena, {.source = source, .may_be_empty = false}, "~", {});
  state = {.directory = arena.keep(Directory{walker.resolve(start, state), start}),
           .output = state.output,
           .assumed_failure = state.assumed_failure};
}

/// Nothing if the script cannot be read whole, which does not refuse the line.
std::optional<Outcome> run_script_file(Walker& walker, const Launch& launch, const Word& text, ScriptFile file,
                                       const State& state, Context context) {
  const Invocation& launcher = walker.trace.at(context.launcher);
  SourceMap unused;
  file.text = walker.expansion.held.as_script(text, unused);
  for (int outer = context.launcher; outer >= 0; outer = walker.trace.at(outer).launcher) {
    const ScriptFile* running = walker.trace.at(outer).script;
    if (running != nullptr && running->name == file.name && running->text == file.text) return std::nullopt;
  }
  file.call = context.script != nullptr ? context.script->call : launcher.span;
  context.script = walker.arena.keep(file);
  const ScriptBudget charged(walker);
  try {
    go_deeper(walker, context, {});
    const ShellKind shell = shell_of(walker, launch, state, context);
    return run_script(walker, launch, parse(file.text, walker.arena, walker.budget, {}, {.shell = shell}), state,
                      context);
  } catch (const Unreadable& error) {
    // What a runner fills in may be any shell syntax, such as the head of a loop.
    if (launch.tasks != nullptr && !text.known() && error.rule == Unreadable::kUnparsable) return std::nullopt;
    const std::size_t line = file.line_at(error.span.start);
    const std::string_view end = error.detail.ends_with('.') ? "" : ".";
    walker.trace.unread_scripts.push_back(
        {walker.arena.join({file.name, ", line ", std::to_string(line), ": ", error.detail, end}), context.launcher});
    return std::nullopt;
  }
}

void run_tasks(Walker& walker, Launch launch, const State& state, Context context) {
  std::vector<TaskScript> scripts;
  try {
    const ScriptBudget charged(walker);
    scripts = find_task_scripts(walker, *launch.tasks, state, context);
  } catch (const Unreadable& error) {
    const std::string_view runner = walker.trace.at(context.launcher).name;
    walker.trace.unread_scripts.push_back(
        {walker.arena.join({"The tasks of ", runner, ": ", error.detail}), context.launcher});
  }
  context.captures = false;
  const std::size_t unread = walker.trace.unread_scripts.size();
  for (const TaskScript& script : scripts) {
    State start = state;
    start.directory = enter(walker, state, script.directory);
    launch.argv = script.argv;
    context.environment = script.environment;
    context.occurrence = context.occurrence * 1'000'003 + 1;
    run_script_file(walker, launch, script.text, script.file, start, context);
  }
  // Once the budget is spent every step fails alike.
  walker.trace.unread_scripts.resize(std::min(walker.trace.unread_scripts.size(), unread + 1));
}

bool has_known_text(const Word& text) {
  return std::ranges::any_of(text.parts, [](const Part& part) { return part.unknown == nullptr; });
}

/// Nothing if too little is known of what runs.
std::optional<Outcome> run(Walker& walker, const Launch& launch, const State& state, Context context) {
  if (launch.tasks != nullptr) {
    run_tasks(walker, launch, state, context);
    return std::nullopt;
  }
  if (!launch.script) {
    if (launch.argv.empty()) return std::nullopt;
    const Invocation& launcher = walker.trace.at(context.launcher);
    const Span span = context.script == launcher.script ? span_of(launch.argv, launcher) : launch.argv.front().span;
    // `exit` or `cd` behind a launcher ends or moves only that process.
    Outcome elsewhere;
    if (!launch.same_shell) {
      context.exited = context.returned = &elsewhere;
      context.loop = nullptr;
    }
    return invoke(walker, launch.argv, span, walker.arena.keep(state), context);
  }
  const Code& code = *launch.script;
  if (!has_known_text(code.text)) return std::nullopt;
  if (code.path != nullptr)
    return run_script_file(walker, launch, code.text, {.name = code.path->text}, state, context);
  const syntax::Node& script = parse_code(walker, code.text, shell_of(walker, launch, state, context), context);
  return run_script(walker, launch, script, state, context);
}

}  // namespace

Outcome follow_launch(Walker& walker, const Launch& launch, int launcher, const State* state, Context context) {
  if (launch.source != nullptr) return follow_launch_in_file(walker, launch, launcher, state, context);
  const Invocation& invocation = walker.trace.at(launcher);
  const Budget::Level level(walker.budget, invocation.span);
  context.launcher = launcher;
  context.via = walker.via(context, launch.label.empty() ? invocation.name : launch.label);
  if (!launch.passes_input || (launch.script && launch.script->form == Code::Form::input)) context.input = nullptr;
  State start = *state;
  if (launch.machine != Machine::local) cross_over(walker, launch, start, context);
  if (launch.directory != nullptr) start.directory = enter(walker, start, *launch.directory);
  if (!launch.passes_variables) {
    start.variables = {};
    context.environment = {};
    context.settled_assignments = 0;
  }
  if (!launch.environment.empty()) {
    List<Assignment> environment(walker.arena);
    environment.add_all(context.environment);
    environment.add_all(launch.environment);
    context.environment = environment.items();
  }
  const std::optional<Outcome> outcome = run(walker, launch, start, context);
  if (outcome) return launch.same_shell ? *outcome : back_in(walker, state, *outcome, context);
  if (launch.same_shell && launch.script && !launch.script->text.text.empty())
    state = after_unread_code(walker, *launch.script, *state);
  if (!context.captures) return Outcome::either(state);
  State* printed = walker.arena.keep(*state);
  printed->print(walker.arena, unknown_word(walker.arena, {.source = Unknown::Source::output, .producer = launcher},
                                            "$(…)", invocation.span));
  return Outcome::either(printed);
}

}  // namespace argvet::flow
