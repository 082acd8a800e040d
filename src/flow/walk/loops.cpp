#include <algorithm>
#include <utility>
#include <vector>

#include "flow/walk/step.hpp"

namespace argvet::flow {
namespace {

using syntax::Node;

// After so many rounds, what still changes becomes unknown.
constexpr int kExactRounds = 2;
constexpr int kMostRounds = 32;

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

/// The states from which rounds of a loop have been walked.
class WalkedRounds {
 public:
  explicit WalkedRounds(Walker& walker) : walker_(walker), states_(walker.arena) {}

  void add(const States& states) { states_.add_all({states.begin(), states.end()}); }

  bool covers(const State& state) const {
    walker_.budget.spend(cost::search(states_.size()), {});
    return std::ranges::any_of(
        states_, [&](const State* each) { return likelihood(*each) >= likelihood(state) && each->same_as(state); });
  }

  /// `state`, with what it has changed since the most similar round unknown. A loop that uses up the arguments will
  /// end without that.
  const State* widened(const State& state) const {
    List<const State*> candidates(walker_.arena);
    for (const State* each : states_.items().last(std::min(states_.size(), kMostCompared))) {
      if (likelihood(*each) >= likelihood(state)) candidates.add(each);
    }
    if (candidates.empty()) return &state;
    const State& earlier = *closest_to(state, candidates.items(), walker_.budget);
    return has_fewer_arguments(state, earlier) ? &state : widen(walker_.expansion, earlier, state);
  }

 private:
  static constexpr std::size_t kMostCompared = 24;

  Walker& walker_;
  List<const State*> states_;
};

/// Calls `round(states)`, which gives the states for the next round, until there are no new ones. Returns those that
/// were left when it had to give up.
template <class Round>
States repeat_until_stable(Walker& walker, States starting, const Round& round) {
  WalkedRounds walked(walker);
  States unfinished;
  for (int count = 1; !starting.empty(); ++count) {
    walked.add(starting);
    for (const State* state : round(std::exchange(starting, {}))) {
      if (walked.covers(*state)) continue;
      const bool gives_up = count == kMostRounds || walker.budget.running_low();
      if (count >= kExactRounds || gives_up) state = walked.widened(*state);
      if (gives_up) {
        State* doubtful = walker.arena.keep(*state);
        doubtful->doubt_variables(walker.expansion);
        unfinished.add(doubtful, walker.expansion);
      } else if (!walked.covers(*state)) {
        starting.add(state, walker.expansion);
      }
    }
  }
  return unfinished;
}

std::span<const Word> values_of(Walker& walker, const Node& node, Step& step) {
  if (node.kind == Node::Kind::for_in) return step.arguments(node.words);
  if (const std::optional<Value> arguments = step.variable("@")) return *arguments;
  return {walker.arena.keep(some_elements(walker.arena, "@", node.span)), 1};
}

void bind_loop_variable(Walker& walker, State& state, std::string_view name, const Word& value,
                        const Context& context) {
  Variable variable = state.declared(name);
  // The variable may refuse the value, which ends the loop.
  if (variable.readonly || variable.opaque || variable.reference)
    context.loop->broken.add(walker.arena.keep(state), walker.expansion);
  if (!variable.reference) {
    Step step(walker, &state, context);
    step.assign_scalar(name, value);
    state = *step.state();
    return;
  }
  // A nameref is pointed at each word in turn.
  variable.value = Value{walker.arena.keep(value), 1};
  variable.alternatives = {};
  state.variables.set(walker.arena, name, variable);
}

/// The states after any number of rounds. `bound(states)` gives those in which a round starts.
template <class Bind>
States walk_any_rounds(Walker& walker, const Node& body, const States& states, const Context& context,
                       const Bind& bound) {
  States ends = states;
  const States unfinished = repeat_until_stable(walker, bound(states), [&](const States& starting) {
    const States after = walk_round(walker, body, starting, context);
    ends.add(after, walker.expansion);
    return bound(after);
  });
  ends.add(unfinished, walker.expansion);
  return ends;
}

/// The states after the rounds for one word, which may stand for any number of words.
States walk_value(Walker& walker, const Node& node, const Word& word, const States& states, const Context& context) {
  const Word value = one_item_of(walker.arena, word);
  const auto bound = [&](const States& unbound) {
    return Outcome{before_command(walker, node, unbound, context), {}}
        .changed(walker.expansion, [&](State& each) { bind_loop_variable(walker, each, node.name, value, context); })
        .succeeded;
  };
  const Node& body = *node.children.back();
  return is_open_ended(word) ? walk_any_rounds(walker, body, states, context, bound)
                             : walk_round(walker, body, bound(states), context);
}

/// Walks `round(match, states, context)` for each of the files that a loop would get now. That only adds to what the
/// loop's own rounds have shown, so no state comes of it, and it may stop at any round.
template <class Round>
void walk_real_matches(Walker& walker, std::span<const Word> matches, int first_of_loop, States states, Context context,
                       const Round& round) {
  Loop loop;
  Outcome left;
  context.loop = &loop;
  context.exited = context.returned = &left;
  context.captures = false;
  context.on_real_match = true;
  const std::uint64_t occurrence = context.occurrence;
  std::vector<std::size_t> starts;
  for (const Word& match : matches) {
    if (states.empty() || walker.budget.running_low() || ++walker.real_rounds > kMostRealRounds) break;
    starts.push_back(walker.trace.effects.size());
    context.occurrence = occurrence * 1'000'003 + starts.size();
    states = round(match, states, context);
  }
  keep_harmful_rounds(walker, starts, first_of_loop);
}

/// `ls *.mov | while read f`
void read_real_matches(Walker& walker, const Node& node, int first_of_loop, const States& states,
                       const Context& context) {
  const std::span<const Word> files = real_listing(walker, *context.input, false);
  walk_real_matches(
      walker, files, first_of_loop, states, context, [&](const Word& file, const States& before, Context round) {
        Context reading = round;
        reading.tested = true;
        reading.input = walker.arena.keep(literal_word(walker.arena, walker.arena.join({file.text, "\n"}), file.span));
        const States read = walk(walker, *node.children.front(), before, reading).succeeded;
        return read.empty() ? read : walk_round(walker, *node.children.back(), read, round);
      });
}

/// In each round `select` gives any of its words, or nothing for an answer that is not on its menu.
States walk_menu(Walker& walker, const Node& node, std::span<const Word> words, const States& states,
                 const Context& context) {
  const auto with_answer = [&](const States& asking) {
    return Outcome{asking, {}}
        .changed(walker.expansion, [&](State& each) { each.assign(walker.expansion, "REPLY", std::nullopt); })
        .succeeded;
  };
  const auto chosen = [&](const States& asking) {
    States answered;
    for (const State* state : asking) {
      const auto choose = [&](const Word& value) {
        walker.budget.spend(cost::kRecord, node.span);
        State* choice = walker.arena.keep(*state);
        choice->assign(walker.expansion, node.name, value);
        return choice;
      };
      for (const Word& word : words) answered.add(choose(one_item_of(walker.arena, word)), walker.expansion);
      State* mistyped = choose(literal_word(walker.arena, "", node.span));
      mistyped->assume_failure(walker.arena, {AssumedFailure::Kind::command_failed, "select"});
      answered.add(mistyped, walker.expansion);
    }
    return with_answer(answered);
  };
  return with_answer(walk_any_rounds(walker, *node.children.back(), states, context, chosen));
}

States walk_values(Walker& walker, const Node& node, Step& step, const Context& context) {
  const std::span<const Word> values = values_of(walker, node, step);
  step.walk_readers(-1);

  Loop loop;
  Context inside = inside_loop(context, loop);
  States states(step.state());
  bool summed_up_numbers = false;
  const int first_of_loop = walker.last_index() + 1;
  List<Word> matches(walker.arena);
  States before_matches;
  if (values.empty()) walk_dormant(walker, *node.children.back(), states, context);
  if (node.selects && !values.empty()) states = walk_menu(walker, node, values, states, inside);
  for (std::size_t round = 0; !node.selects && round < values.size() && !states.empty(); ++round) {
    Word value = values[round];
    walker.budget.spend(1, node.span);
    // When work runs short, one round with some number stands for all the numbers that are left.
    if (walker.budget.running_low() && is_number(value)) {
      if (std::exchange(summed_up_numbers, true)) continue;
      value = some_number(walker.arena, value.text, value.span);
    }
    inside.occurrence = context.occurrence * 1'000'003 + round;
    const States before = states;
    const std::size_t first_effect = walker.trace.effects.size();
    states = walk_value(walker, node, value, states, inside);
    if (value.known() || !needs_real_names(walker, first_effect, context)) continue;
    if (before_matches.empty()) before_matches = before;
    matches.add_all(value.has(Part::Kind::pattern) ? real_matches(walker, value, *before.front())
                                                   : real_listing(walker, value, is_open_ended(value)));
  }
  walk_real_matches(walker, matches.items(), first_of_loop, before_matches, inside,
                    [&](const Word& match, const States& before, const Context& round) {
                      return walk_value(walker, node, match, before, round);
                    });
  states.add(loop.broken, walker.expansion);
  return states;
}

}  // namespace

Outcome walk_for(Walker& walker, const Node& node, Step& step, const Context& context) {
  const State* start = step.state();
  States ends = walk_values(walker, node, step, context);
  if (step.expander.met_default()) {
    Step with_defaults(walker, start, context, Reading::with_defaults);
    ends.add(walk_values(walker, node, with_defaults, context), walker.expansion);
  }
  return {ends, ends};
}

Outcome walk_while(Walker& walker, const Node& node, const States& states, const Context& context) {
  Loop loop;
  const Context inside = inside_loop(context, loop);
  Context condition = inside;
  condition.tested = true;
  const Node header{.kind = Node::Kind::arithmetic, .span = node.span, .words = node.words};
  const Node& test = node.kind == Node::Kind::for_arithmetic ? header : *node.children.front();

  bool was_entered = false;
  const int first_of_loop = walker.last_index() + 1;
  const std::size_t first_effect = walker.trace.effects.size();
  const States unfinished = repeat_until_stable(walker, states, [&](const States& starting) {
    Outcome tested = walk(walker, test, starting, condition);
    if (node.kind == Node::Kind::until) std::swap(tested.succeeded, tested.failed);
    loop.broken.add(tested.failed, walker.expansion);
    States next = std::exchange(loop.continued, {});
    if (tested.succeeded.empty()) return next;
    was_entered = true;
    next.add(walk_round(walker, *node.children.back(), tested.succeeded, inside), walker.expansion);
    return next;
  });
  if (!was_entered) walk_dormant(walker, *node.children.back(), states, context);
  const bool reads_lines = node.kind != Node::Kind::until && node.kind != Node::Kind::for_arithmetic &&
                           context.input != nullptr && first_of_loop <= walker.last_index() &&
                           walker.trace.at(first_of_loop).runs("read");
  if (reads_lines && needs_real_names(walker, first_effect, context))
    read_real_matches(walker, node, first_of_loop, states, inside);
  loop.broken.add(unfinished, walker.expansion);
  return {loop.broken, loop.broken};
}

}  // namespace argvet::flow
