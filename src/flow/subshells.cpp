#include <algorithm>
#include <utility>

#include "flow/walker.hpp"

// Commands that run in a shell of their own.
namespace argvet::flow {
namespace {

/// Every trap that was ever set is walked, in the state at the end: a signal can come at any time.
void run_traps(Walker& walker, const States& ends, const Context& context) {
  for (const State* end : ends) {
    for (const Trap* trap = end->traps; trap != nullptr; trap = trap->earlier) {
      Context inside = context;
      inside.via = walker.via(context, "trap");
      inside.script = trap->script;
      inside.out_of_order = true;
      inside.captures = false;
      const syntax::Node& action = parse_code(walker, trap->action, inside);
      walk_shell(walker, action, *end, inside);
    }
  }
}

}  // namespace

Outcome walk_shell(Walker& walker, const syntax::Node& node, State state, Context context, bool ignore_background) {
  Outcome exited;
  context.exited = &exited;
  context.returned = context.returned != nullptr ? &exited : nullptr;
  context.loop = nullptr;
  state.traps = nullptr;
  const States start(walker.arena.keep(state));
  Outcome outcome = ignore_background ? walk_here(walker, node, start, context) : walk(walker, node, start, context);
  outcome.add(exited, walker.expansion);
  run_traps(walker, outcome.all(walker.expansion), context);
  return outcome;
}

Outcome back_in(Walker& walker, const State* state, const Outcome& inner, const Context& context) {
  if (!context.captures || (inner.succeeded.empty() && inner.failed.empty())) return Outcome::either(state);
  return inner.changed(walker.expansion, [&](State& each) {
    const Output* output = each.output;
    each = *state;
    each.output = output;
  });
}

Word all_output(Walker& walker, const States& states) {
  List<Word> texts(walker.arena);
  for (const State* state : states) {
    const Word text = text_of(walker.arena, state->output);
    walker.budget.spend(text.parts.size() + text.text.size() / 16, text.span);
    const auto extends = [](const Word& longer, const Word& shorter) { return longer.text.starts_with(shorter.text); };
    if (std::any_of(texts.begin(), texts.end(), [&](const Word& known) { return extends(known, text); })) continue;
    Word* shorter = std::find_if(texts.begin(), texts.end(), [&](const Word& known) { return extends(text, known); });
    (shorter != texts.end() ? *shorter : texts.add(text)) = text;
  }
  return join(walker.arena, texts.items(), "\n");
}

Outcome walk_pipeline(Walker& walker, const syntax::Node& node, const State* state, const Context& context) {
  Context stage = context;
  stage.tested = context.tested || node.negated;
  Outcome outcome;
  if (node.children.size() == 1) {
    outcome = walk(walker, *node.children.front(), States(state), stage);
  } else {
    ++stage.forks;
    State silent = *state;
    silent.output = nullptr;
    for (const syntax::Node* child : node.children.first(node.children.size() - 1)) {
      Context writer = stage;
      writer.sink = Sink::pipe;
      writer.captures = true;
      stage.input =
          walker.arena.keep(all_output(walker, walk_shell(walker, *child, silent, writer).all(walker.expansion)));
    }
    outcome = back_in(walker, state, walk_shell(walker, *node.children.back(), *state, stage), context);
  }
  if (node.negated) std::swap(outcome.succeeded, outcome.failed);
  return outcome;
}

}  // namespace argvet::flow
