#include <utility>

#include "flow/walk/walker.hpp"

namespace argvet::flow {
namespace {

// Past so many active calls of one function, what differs between them becomes unknown.
constexpr int kExactActiveCalls = 2;
constexpr int kMostActiveCalls = 12;

/// The active calls of one function.
struct Recursion {
  int depth = 0;
  const ActiveCall* innermost = nullptr;
  bool forks_itself = false;
};

Recursion recursion_of(const Function& function, const Context& context) {
  Recursion recursion;
  for (const ActiveCall* call = context.call; call != nullptr; call = call->outer) {
    if (call->function != function.definition) continue;
    if (recursion.depth++ == 0) recursion.innermost = call;
    recursion.forks_itself = recursion.forks_itself || context.forks > call->forks;
  }
  return recursion;
}

/// The state in which to walk the body, or null if that would show nothing new or take too long.
const State* entry_of_call(Walker& walker, const State* entry, const Recursion& recursion) {
  if (recursion.innermost == nullptr || recursion.innermost->entry == nullptr) return entry;
  const State& outer = *recursion.innermost->entry;
  if (recursion.depth >= kExactActiveCalls) {
    if (recursion.depth >= kMostActiveCalls || walker.budget.running_low()) return nullptr;
    // One that uses up its arguments will end by itself.
    if (!has_fewer_arguments(*entry, outer) || recursion.depth >= kMostActiveCalls - 2)
      entry = widen(walker.expansion, outer, *entry);
  }
  return entry->same_as(outer) ? nullptr : entry;
}

/// For a call whose body is not walked.
Outcome pass_over_call(Walker& walker, State state, const Context& context) {
  state.doubt_variables(walker.expansion);
  if (context.captures) state.blur_output(walker.arena);
  return Outcome::either(walker.arena.keep(state));
}

/// A function from a script file is reported at the place where the line calls it.
const ScriptFile* script_of_call(Walker& walker, const Function& function, Span span, const Context& context) {
  if (function.script == nullptr || context.script != nullptr) return function.script;
  ScriptFile* script = walker.arena.keep(*function.script);
  script->call = span;
  return script;
}

}  // namespace

Outcome define_function(Walker& walker, const syntax::Node& node, const States& states, const Context& context) {
  const Function function{&node, context.script};
  const Outcome outcome = Outcome{states, {}}.changed(walker.expansion, [&](State& state) {
    const Function* old = state.functions.find(node.name);
    Function defined = function;
    defined.exported = old != nullptr && old->exported;
    state.functions.set(walker.arena, node.name, defined);
  });
  if (walker.defined.insert(&node).second) walker.definitions.push_back({function, outcome.succeeded.front(), context});
  return outcome;
}

void set_own_environment(State& state, Context& context, TemporaryVariables& temporary) {
  for (const Assignment& assignment : context.own_environment()) {
    const std::string_view name = state.target_of(assignment.name);
    const Variable old = state.declared(name);
    if (old.readonly) continue;
    temporary.set(state, name.empty() ? assignment.name : name,
                  {.value = old.opaque ? std::nullopt : std::optional(Value{&assignment.value, 1}),
                   .exported = true,
                   .opaque = old.opaque,
                   .local = true,
                   .temporary = true});
  }
  context.settled_assignments = context.environment.size();
}

Outcome call_function(Walker& walker, const Function& function, std::span<const Word> argv, Span span,
                      const State& state, Context context) {
  const Recursion recursion = recursion_of(function, context);
  Invocation& invocation = walker.record(argv, span, state, context);
  invocation.calls_function = true;
  invocation.forks_itself = recursion.forks_itself;
  const bool called_before = !walker.called.insert(function.definition).second;
  // In a long file, a function that was judged once is not worth the rest of the budget.
  if (called_before && walker.is_in_file(context) && walker.budget.running_low())
    return pass_over_call(walker, state, context);

  State* start = walker.arena.keep(state);
  start->hidden = {};
  TemporaryVariables temporary(walker.arena);
  temporary.set(*start, "@", {.value = argv.subspan(1)});
  set_own_environment(*start, context, temporary);
  const State* entry = entry_of_call(walker, start, recursion);
  if (entry == nullptr) return pass_over_call(walker, state, context);

  const ActiveCall call{function.definition, context.forks, context.call, entry};
  Outcome returned;
  context.call = &call;
  context.returned = &returned;
  context.loop = nullptr;
  context.launcher = walker.last_index();
  context.via = walker.via(context, walker.arena.join({function.definition->name, "()"}));
  context.occurrence = context.occurrence * 1'000'003 + span.start;
  context.script = script_of_call(walker, function, span, context);
  Outcome outcome = walk(walker, *function.definition->children.back(), States(entry), context);
  outcome.add(std::exchange(returned, {}), walker.expansion);
  after_return(walker, *entry, outcome, context);
  return outcome.changed(walker.expansion, [&](State& each) {
    leave_scope(walker, each, state.hidden);
    temporary.restore(each);
  });
}

void walk_uncalled_functions(Walker& walker) {
  // A shell that lives on may call them later. Walking one can add to the list.
  while (!walker.definitions.empty()) {
    const Walker::Definition definition = walker.definitions.back();
    walker.definitions.pop_back();
    const syntax::Node& node = *definition.function.definition;
    if (definition.function.script != nullptr || !walker.called.insert(&node).second) continue;
    State* state = walker.arena.keep(*definition.state);
    state->hidden = {};
    state->variables.erase(walker.arena, "@");
    Context context = definition.context;
    const ActiveCall call{&node, context.forks};
    context.call = &call;
    context.captures = false;
    context.via = walker.via(context, walker.arena.join({node.name, "()"}));
    walk_dormant(walker, *node.children.back(), States(state), context);
  }
}

}  // namespace argvet::flow
