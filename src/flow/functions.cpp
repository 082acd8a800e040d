#include "flow/walker.hpp"

namespace argvet::flow {
namespace {

// A function may call itself with other arguments, so one level of recursion is followed.
constexpr int kMostActiveCalls = 2;

}  // namespace

void hide(Arena& arena, State& state, std::string_view name) {
  const Variable* variable = state.variables.find(name);
  state.hidden = arena.keep(Hidden{name, variable != nullptr ? *variable : Variable{}, state.hidden});
}

bool is_hidden_by_this_call(const State& state, std::string_view name, Budget& budget) {
  // Each call first hides the arguments.
  for (const Hidden* hidden = state.hidden; hidden != nullptr && hidden->name != "@"; hidden = hidden->earlier) {
    budget.spend(1, {});
    if (hidden->name == name) return true;
  }
  return false;
}

void unhide(Arena& arena, State& state, const Hidden* down_to) {
  for (; state.hidden != down_to && state.hidden != nullptr; state.hidden = state.hidden->earlier) {
    state.variables.set(arena, state.hidden->name, state.hidden->variable);
  }
}

Outcome define_function(Walker& walker, const syntax::Node& node, const States& states, const Context& context) {
  const Function function{&node, context.script};
  const Outcome outcome = Outcome{states, {}}.changed(
      walker.expansion, [&](State& state) { state.functions.set(walker.arena, node.name, function); });
  if (walker.defined.insert(&node).second) walker.definitions.push_back({function, outcome.succeeded.front(), context});
  return outcome;
}

Outcome call_function(Walker& walker, const Function& function, std::span<const Word> argv, Span span, State state,
                      Context context) {
  Invocation& invocation = walker.record(argv, span, state, context);
  invocation.calls_function = true;
  int active = 0;
  for (const ActiveCall* call = context.call; call != nullptr; call = call->outer) {
    if (call->function != function.definition) continue;
    ++active;
    invocation.forks_itself = invocation.forks_itself || context.forks > call->forks;
  }
  const bool called_before = !walker.called.insert(function.definition).second;
  // In a long file, a function that was judged once is not worth the rest of the budget.
  const bool in_file = context.script != nullptr || walker.request.mode == Mode::file;
  if (active >= kMostActiveCalls || (called_before && in_file && walker.budget.running_low())) {
    if (context.captures)
      state.print(walker.arena, unknown_word(walker.arena, {.source = Unknown::Source::output}, "$(…)", span));
    return Outcome::either(walker.arena.keep(state));
  }

  const Hidden* outer_variables = state.hidden;
  hide(walker.arena, state, "@");
  state.assign(walker.arena, "@", argv.subspan(1));
  for (const Assignment& assignment : context.environment) {
    hide(walker.arena, state, assignment.name);
    state.assign(walker.arena, assignment.name, assignment.value);
  }
  const ActiveCall call{function.definition, context.forks, context.call};
  Outcome returned;
  context.call = &call;
  context.returned = &returned;
  context.loop = nullptr;
  context.launcher = walker.last_index();
  context.via = walker.via(context, walker.arena.join({function.definition->name, "()"}));
  context.occurrence = context.occurrence * 1'000'003 + span.start;
  if (function.script != nullptr && context.script == nullptr) {
    ScriptFile* script = walker.arena.keep(*function.script);
    script->call = span;
    context.script = script;
  } else {
    context.script = function.script;
  }
  Outcome outcome = walk(walker, *function.definition->children.back(), States(walker.arena.keep(state)), context);
  outcome.add(returned, walker.expansion);
  return outcome.changed(walker.expansion, [&](State& each) { unhide(walker.arena, each, outer_variables); });
}

void walk_uncalled_functions(Walker& walker) {
  // A shell that lives on may call them later. Walking one can add to the list.
  while (!walker.definitions.empty()) {
    const Walker::Definition definition = walker.definitions.back();
    walker.definitions.pop_back();
    const syntax::Node& node = *definition.function.definition;
    if (definition.function.script != nullptr || !walker.called.insert(&node).second) continue;
    State* state = walker.arena.keep(*definition.state);
    state->assign(walker.arena, "@", std::nullopt);
    Context context = definition.context;
    const ActiveCall call{&node, context.forks};
    context.call = &call;
    context.captures = false;
    context.via = walker.via(context, walker.arena.join({node.name, "()"}));
    walk_dormant(walker, *node.children.back(), States(state), context);
  }
}

}  // namespace argvet::flow
