#include <algorithm>

#include "flow/builtins/builtin.hpp"

// Setting traps, and walking them wherever they may go off. A trap is never taken to be removed or replaced.
namespace argvet::flow {
namespace {

TrapEvent event_named(std::string_view name) {
  if (name == "0" || equal_ignoring_case(name, "EXIT")) return TrapEvent::exit;
  if (equal_ignoring_case(name, "ERR") || name == "ZERR") return TrapEvent::error;
  if (equal_ignoring_case(name, "DEBUG")) return TrapEvent::debug;
  return equal_ignoring_case(name, "RETURN") ? TrapEvent::function_return : TrapEvent::signal;
}

unsigned bit_of(TrapEvent event) { return 1U << static_cast<unsigned>(event); }

/// A trap does not set itself off, and no signal is taken to come during one.
bool is_held_back(TrapEvent event, const Context& context) {
  return event == TrapEvent::signal ? context.running_traps != 0 : (context.running_traps & bit_of(event)) != 0;
}

/// The states in which the shell goes on after the trap's action.
States walk_trap(Walker& walker, const Trap& trap, const State* state, Context context) {
  context.via = walker.via(context, "trap");
  context.script = trap.script;
  context.out_of_order = true;
  context.running_traps |= bit_of(trap.event);
  context.tested = false;
  context.loop = nullptr;
  const syntax::Node*& action = walker.trap_actions[trap.action.text.data()];
  if (action == nullptr) action = &parse_code(walker, trap.action, state->shell(), context);
  return walk(walker, *action, States(state), context).all(walker.expansion);
}

/// Walks the traps for `event` on the course of events in which `cause` has set them off, and adds to `states` what
/// they change.
void add_trapped(Walker& walker, TrapEvent event, const syntax::Node& cause, States& states, const Context& context) {
  if (is_held_back(event, context)) return;
  for (const State* state : States(states)) {
    for (const Trap* trap = state->traps; trap != nullptr; trap = trap->earlier) {
      walker.budget.spend(1, cause.span);
      const std::uint64_t situation = hash_of(state->directory->path.text, trap->hash ^ state->variables.hash());
      if (trap->event != event || walker.idle_traps.contains(situation)) continue;
      State* start = walker.arena.keep(*state);
      if (event != TrapEvent::debug) {
        const std::string_view command = cause.words.empty() ? "a command" : cause.words.front().source;
        start->assume_failure(walker.arena,
                              {AssumedFailure::Kind::command_failed, walker.expansion.held.shown(command)});
      }
      const States ends = walk_trap(walker, *trap, start, context);
      if (std::ranges::all_of(ends, [&](const State* end) { return end->same_as(*state); }))
        walker.idle_traps.insert(situation);
      states.add(ends, walker.expansion);
    }
  }
}

/// An error may end the shell sooner, so what has changed since the trap was set is in doubt.
const State* at_any_exit(Walker& walker, const Trap& trap, const State& end) {
  State* state = walker.arena.keep(end);
  end.variables.for_each_difference(trap.variables, [&](std::string_view name) {
    walker.budget.spend(cost::kRecord, {});
    state->doubt_variable(walker.arena, name);
    return true;
  });
  return state;
}

bool may_trap(const Walker& walker, const States& states) {
  return std::ranges::any_of(states, [](const State* state) { return state->traps != nullptr; }) &&
         !walker.budget.running_low();
}

}  // namespace

Outcome run_trap(Builtin& self) {
  const std::span<const Word> operands = self.parsed({.options_end_at = 1}).operands;
  if (operands.size() < 2 || operands.front().is("-") || operands.front().text.empty())
    return Outcome::success(&self.state);
  const Trap* const before = self.state.traps;
  const syntax::Node* function = self.context.call != nullptr ? self.context.call->function : nullptr;
  for (const Word& name : operands.subspan(1)) {
    TrapEvent event = event_named(name.text);
    // In zsh, a function's EXIT trap goes off when the function returns.
    if (event == TrapEvent::exit && function != nullptr && self.in_zsh()) event = TrapEvent::function_return;
    const Trap* earlier = self.state.traps;
    if (earlier != before && earlier->event == event) continue;
    const std::uint64_t hash = hash_of(operands.front(), hash_of_chain(earlier) + static_cast<std::uint64_t>(event));
    self.state.traps = self.arena().keep(
        Trap{operands.front(), event, self.context.script, function, earlier, hash, false, self.state.variables});
    // No return that is followed will set it off, so it is judged here.
    if (event == TrapEvent::function_return && (function == nullptr || self.context.dormant) &&
        self.context.running_traps == 0)
      walk_trap(self.walker, *self.state.traps, self.arena().keep(self.state), self.context);
  }
  return Outcome::success(&self.state);
}

States before_command(Walker& walker, const syntax::Node& node, States states, const Context& context) {
  if (may_trap(walker, states)) add_trapped(walker, TrapEvent::debug, node, states, context);
  return states;
}

void after_command(Walker& walker, const syntax::Node& node, Outcome& outcome, const Context& context) {
  if (!may_trap(walker, outcome.failed)) return;
  if (!context.tested && !node.negated) add_trapped(walker, TrapEvent::error, node, outcome.failed, context);
  // A signal is taken to come while a program runs.
  if (node.words.empty()) return;
  add_trapped(walker, TrapEvent::signal, node, outcome.failed, context);
  add_trapped(walker, TrapEvent::signal, node, outcome.succeeded, context);
}

void after_return(Walker& walker, const State& entry, Outcome& outcome, const Context& context) {
  if (is_held_back(TrapEvent::function_return, context)) return;
  const syntax::Node* function = context.call != nullptr ? context.call->function : nullptr;
  for (States* states : {&outcome.succeeded, &outcome.failed}) {
    for (const State* state : States(*states)) {
      const bool inherits = state->options.has(ShellOption::inherit_traps) || context.call == nullptr;
      for (const Trap* trap = state->traps; trap != nullptr && (inherits || trap != entry.traps);
           trap = trap->earlier) {
        walker.budget.spend(1, {});
        if (trap->event != TrapEvent::function_return) continue;
        State* start = walker.arena.keep(*state);
        // A trap mostly removes itself before it can go off in another function.
        if (trap->function != function)
          start->assume_failure(walker.arena, {AssumedFailure::Kind::command_failed, "trap - RETURN"});
        states->add(walk_trap(walker, *trap, start, context), walker.expansion);
      }
    }
  }
}

Outcome at_exit(Walker& walker, const Outcome& outcome, Context context) {
  const auto has_traps = [](const State* state) { return state->traps != nullptr; };
  if (context.running_traps != 0 ||
      (std::ranges::none_of(outcome.succeeded, has_traps) && std::ranges::none_of(outcome.failed, has_traps)))
    return outcome;
  Outcome gone;
  context.exited = &gone;
  context.returned = nullptr;
  for (const State* end : outcome.all(walker.expansion)) {
    const Word* walked = nullptr;
    for (const Trap* trap = end->traps; trap != nullptr; trap = trap->earlier) {
      if (trap->event == TrapEvent::function_return || trap->inherited) continue;
      if (walked == nullptr || !same_value(*walked, trap->action))
        walk_trap(walker, *trap, at_any_exit(walker, *trap, *end), context);
      walked = &trap->action;
    }
  }
  if (!context.captures) return outcome;
  return outcome.changed(walker.expansion, [&](State& state) {
    if (state.traps != nullptr && !state.traps->inherited) state.blur_output(walker.arena);
  });
}

const Trap* traps_of_subshell(Walker& walker, const State& state) {
  const Trap* kept = nullptr;
  if (!state.options.has(ShellOption::inherit_traps)) return kept;
  for (const Trap* trap = state.traps; trap != nullptr; trap = trap->earlier) {
    walker.budget.spend(1, {});
    if (trap->event == TrapEvent::exit || trap->event == TrapEvent::signal) continue;
    Trap* copy = walker.arena.keep(*trap);
    copy->earlier = kept;
    copy->inherited = true;
    kept = copy;
  }
  return kept;
}

}  // namespace argvet::flow
