#include <algorithm>
#include <utility>

#include "flow/walk/walker.hpp"

// Commands that run in a shell of their own.
namespace argvet::flow {
namespace {

/// Walks all stages but the last, and gives `stage` the input of that one.
void walk_writers(Walker& walker, const syntax::Node& node, Step& step, Context& stage) {
  State silent = *step.state();
  silent.output = nullptr;
  for (const syntax::Node* child : node.children.first(node.children.size() - 1)) {
    Context writer = stage;
    writer.sink = Sink::pipe;
    writer.captures = true;
    const Printed printed =
        all_output(walker, walk_shell(walker, *child, silent, writer).all(walker.expansion), silent);
    if (printed.is_guess) step.may_guess();
    stage.input = walker.arena.keep(printed.text);
    stage.input_varies = printed.varies;
  }
}

}  // namespace

Outcome walk_shell(Walker& walker, const syntax::Node& node, State state, Context context, bool ignore_background) {
  Outcome exited;
  context.exited = &exited;
  context.returned = context.returned != nullptr ? &exited : nullptr;
  context.loop = nullptr;
  state.traps = traps_of_subshell(walker, state);
  const States start(walker.arena.keep(state));
  Outcome outcome = ignore_background ? walk_here(walker, node, start, context) : walk(walker, node, start, context);
  outcome.add(exited, walker.expansion);
  return at_exit(walker, outcome, context);
}

Outcome back_in(Walker& walker, const State* state, const Outcome& inner, const Context& context) {
  if (!context.captures || (inner.succeeded.empty() && inner.failed.empty())) return Outcome::either(state);
  return inner.changed(walker.expansion, [&](State& each) {
    const Output* output = each.output;
    const AssumedFailure* failure = each.follows_wrong_guess() ? each.assumed_failure : state->assumed_failure;
    each = *state;
    each.output = output;
    each.assumed_failure = failure;
  });
}

Printed all_output(Walker& walker, const States& ends, const State& start) {
  Printed printed;
  List<Word> texts(walker.arena);
  for (const State* state : ends) {
    const bool differs = hash_of_chain(state->output) != hash_of_chain(ends.front()->output);
    if (state != ends.front() && state->follows_wrong_guess() && !start.follows_wrong_guess()) {
      printed.is_guess = printed.is_guess || differs;
      continue;
    }
    printed.varies = printed.varies || differs || (state->output != nullptr && state->output->inexact);
    const Word text = text_of(walker.arena, state->output);
    walker.budget.spend(text.parts.size() + text.text.size() / 16, text.span);
    const auto extends = [](const Word& longer, const Word& shorter) { return longer.text.starts_with(shorter.text); };
    if (std::ranges::any_of(texts, [&](const Word& known) { return extends(known, text); })) continue;
    Word* shorter = std::ranges::find_if(texts, [&](const Word& known) { return extends(text, known); });
    (shorter != texts.end() ? *shorter : texts.add(text)) = text;
  }
  printed.text = join(walker.arena, texts.items(), "\n");
  return printed;
}

Outcome walk_pipeline(Walker& walker, const syntax::Node& node, Step& step, const Context& context) {
  const State* state = step.state();
  const syntax::Node& last = *node.children.back();
  Context stage = context;
  stage.tested = context.tested || node.negated;
  Outcome outcome;
  if (node.children.size() == 1) {
    outcome = walk(walker, last, States(state), stage);
  } else {
    ++stage.forks;
    walk_writers(walker, node, step, stage);
    outcome = state->options.has(ShellOption::lastpipe)
                  ? walk(walker, last, States(state), stage)
                  : back_in(walker, state, walk_shell(walker, last, *state, stage), context);
    if (state->options.has(ShellOption::pipefail)) outcome.failed.add(outcome.succeeded, walker.expansion);
  }
  if (node.negated) std::swap(outcome.succeeded, outcome.failed);
  return outcome;
}

}  // namespace argvet::flow
