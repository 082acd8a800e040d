#include <algorithm>
#include <utility>

#include "flow/step.hpp"

namespace argvet::flow {
namespace {

using syntax::Node;

/// One of the words that an unquoted unknown is split into.
Word one_item_of(Arena& arena, const Word& word) {
  const Unknown* unknown = word.leading_unknown();
  if (unknown == nullptr || !unknown->splits) return word;
  Unknown* item = arena.keep(*unknown);
  item->splits = false;
  item->may_be_empty = false;
  const std::span<Part> parts = arena.keep_all(word.parts);
  parts.front().unknown = item;
  return {word.text, parts, word.span};
}

bool is_number(const Word& word) { return word.known() && parse_integer(word.text); }

/// The states after one round of the body.
States walk_round(Walker& walker, const Node& body, const States& states, const Context& context) {
  States after = walk(walker, body, states, context).all(walker.expansion);
  after.add(std::exchange(context.loop->continued, {}), walker.expansion);
  return after;
}

Context inside_loop(Context context, Loop& loop) {
  loop.outer = std::exchange(context.loop, &loop);
  context.out_of_order = true;
  return context;
}

std::span<const Word> values_of(Walker& walker, const Node& node, Step& step) {
  if (node.kind == Node::Kind::for_in) return step.arguments(node.words);
  if (const std::optional<Value> arguments = step.variable("@")) return *arguments;
  return {walker.arena.keep(unknown_word(walker.arena, {.splits = true, .name = "@"}, "$@", node.span)), 1};
}

}  // namespace

Outcome walk_for(Walker& walker, const Node& node, const State* state, const Context& context) {
  Step step(walker, state, context);
  std::span<const Word> values = values_of(walker, node, step);
  if (step.expander.met_default()) {
    Step with_defaults(walker, state, context, true);
    List<Word> both(walker.arena);
    both.add_all(values);
    for (const Word& value : values_of(walker, node, with_defaults)) {
      if (std::none_of(values.begin(), values.end(), [&](const Word& each) { return same_value(each, value); }))
        both.add(value);
      walker.budget.spend(values.size(), node.span);
    }
    values = both.items();
  }
  step.walk_readers(-1);

  Loop loop;
  Context inside = inside_loop(context, loop);
  States states(step.state());
  bool summed_up_numbers = false;
  if (values.empty()) walk_dormant(walker, *node.children.back(), states, context);
  for (std::size_t round = 0; round < values.size() && !states.empty(); ++round) {
    Word value = one_item_of(walker.arena, values[round]);
    walker.budget.spend(1, node.span);
    // When work runs short, one round with some number stands for all the numbers that are left.
    if (walker.budget.running_low() && is_number(value)) {
      if (std::exchange(summed_up_numbers, true)) continue;
      value = unknown_word(walker.arena, {.source = Unknown::Source::number, .may_be_empty = false}, value.text,
                           value.span);
    }
    // A pattern or an unknown may stand for no word at all.
    if (!value.known() && values.size() == 1) loop.broken.add(states, walker.expansion);
    inside.occurrence = context.occurrence * 1'000'003 + round;
    const Outcome bound = Outcome{states, {}}.changed(
        walker.expansion, [&](State& each) { each.assign(walker.arena, node.name, value); });
    states = walk_round(walker, *node.children.back(), bound.succeeded, inside);
  }
  states.add(loop.broken, walker.expansion);
  return {states, states};
}

Outcome walk_while(Walker& walker, const Node& node, const States& states, const Context& context) {
  // The first round is exact, the second starts from what the first left, and the third from what stays the same.
  constexpr int kRounds = 3;
  Loop loop;
  const Context inside = inside_loop(context, loop);
  Context condition = inside;
  condition.tested = true;
  const Node header{.kind = Node::Kind::arithmetic, .span = node.span, .words = node.words};
  const Node& test = node.kind == Node::Kind::for_arithmetic ? header : *node.children.front();

  States seen = states;
  States starting = states;
  for (int round = 1; !starting.empty(); ++round) {
    Outcome tested = walk(walker, test, starting, condition);
    if (node.kind == Node::Kind::until) std::swap(tested.succeeded, tested.failed);
    loop.broken.add(tested.failed, walker.expansion);
    if (tested.succeeded.empty()) {
      if (round == 1) walk_dormant(walker, *node.children.back(), states, context);
      break;
    }
    const States after = walk_round(walker, *node.children.back(), tested.succeeded, inside);
    const bool is_last = round == kRounds || walker.budget.running_low();
    const State* before = starting.front();
    starting = {};
    for (const State* state : after) {
      if (seen.holds(*state)) continue;
      if (is_last || round == kRounds - 1) state = widen(walker.arena, walker.budget, *state, *before);
      (is_last ? loop.broken : starting).add(state, walker.expansion);
    }
    seen.add(starting, walker.expansion);
  }
  return {loop.broken, loop.broken};
}

}  // namespace argvet::flow
