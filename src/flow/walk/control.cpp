#include <algorithm>
#include <utility>
#include <vector>

#include "flow/walk/step.hpp"

// Lists, conditionals and `case`.
namespace argvet::flow {
namespace {

using syntax::Node;

Context tested(Context context) {
  context.tested = true;
  return context;
}

/// The context of what runs only if `test`, just walked from the invocation `first` on, has succeeded, or has failed.
Context depending_on(Walker& walker, const Node& test, int first, bool success, Context context) {
  const auto inner = [](const Node& node, Node::Kind kind) -> const Node& {
    return node.kind == kind && node.children.size() == 1 ? *node.children.front() : node;
  };
  const Node& pipeline = inner(test, Node::Kind::sequence);
  const Node& only = inner(pipeline, Node::Kind::pipeline);
  Condition condition{.first = first, .end = walker.last_index() + 1, .outer = context.condition};
  if (only.kind == Node::Kind::simple || only.kind == Node::Kind::test) {
    condition.succeeded = answer_of(success != pipeline.negated);
  }
  if (only.kind == Node::Kind::test) condition.test = walker.last_test;
  context.condition = walker.arena.keep(condition);
  return context;
}

/// Walks `node` from `states`. If there are none it is still judged, as dormant, from `fallback`.
Outcome walk_or_judge(Walker& walker, const Node& node, const States& states, const States& fallback,
                      const Context& context) {
  if (!states.empty()) return walk(walker, node, states, context);
  walk_dormant(walker, node, fallback, context);
  return {};
}

/// Under `set -e`, a failure that nothing tests ends the shell.
void exit_on_failure(Walker& walker, Outcome& outcome, const Context& context) {
  if (context.tested) return;
  States going_on;
  for (const State* state : outcome.failed) {
    (state->options.has(ShellOption::errexit) ? context.exited->failed : going_on).add(state, walker.expansion);
  }
  outcome.failed = going_on;
}

Outcome walk_sequence(Walker& walker, const Node& node, const States& states, const Context& context) {
  Outcome outcome{states, {}};
  States reaching = states;
  for (std::size_t at = 0; at < node.children.size(); ++at) {
    const States next = outcome.all(walker.expansion);
    if (next.empty()) {
      Node rest{.kind = Node::Kind::sequence, .span = node.span, .children = node.children.subspan(at)};
      if (!context.dormant) {
        walk_dormant(walker, rest, reaching, context);
        break;
      }
    } else {
      reaching = next;
    }
    outcome = walk(walker, *node.children[at], reaching, context);
  }
  return outcome;
}

Outcome walk_and_or(Walker& walker, const Node& node, const States& states, const Context& context) {
  const int start = walker.last_index() + 1;
  int first = start;
  Context inside = context;
  const Node* previous = node.children.front();
  Outcome outcome = walk(walker, *previous, states, tested(context));
  for (const Node* child : node.children.subspan(1)) {
    // In `a || b && c`, neither `a` nor `b` need have succeeded.
    const bool is_alike = previous == node.children.front() || previous->link == child->link;
    inside = is_alike ? depending_on(walker, *previous, first, child->link == Node::Link::on_success, inside)
                      : depending_on(walker, node, start, true, context);
    first = walker.last_index() + 1;
    previous = child;
    States& taken = child->link == Node::Link::on_success ? outcome.succeeded : outcome.failed;
    const States reaching = std::exchange(taken, {});
    const States others = outcome.all(walker.expansion);
    outcome.add(walk_or_judge(walker, *child, reaching, others.empty() ? states : others,
                              child == node.children.back() ? inside : tested(inside)),
                walker.expansion);
  }
  return outcome;
}

Outcome walk_if(Walker& walker, const Node& node, const States& states, const Context& context) {
  Outcome outcome;
  States undecided = states;
  std::span<const Node* const> rest = node.children;
  Context otherwise = context;
  for (; rest.size() >= 2; rest = rest.subspan(2)) {
    const int first = walker.last_index() + 1;
    const Outcome condition = walk_or_judge(walker, *rest[0], undecided, states, tested(otherwise));
    const Context then = depending_on(walker, *rest[0], first, true, otherwise);
    otherwise = depending_on(walker, *rest[0], first, false, otherwise);
    outcome.add(walk_or_judge(walker, *rest[1], condition.succeeded, states, then), walker.expansion);
    undecided = condition.failed;
  }
  outcome.add(rest.empty() ? Outcome{undecided, {}} : walk_or_judge(walker, *rest[0], undecided, states, otherwise),
              walker.expansion);
  return outcome;
}

Answer matches(Step& step, const Word& subject, const Node& item) {
  Answer any = Answer::no;
  for (const syntax::Word& written : item.words) {
    const Word pattern = step.expander.pattern(written);
    const Answer answer = written.source == "*" ? Answer::yes : matches_pattern(subject, pattern, step.options());
    any = std::max(any, step.guessed() && written.source != "*" ? Answer::maybe : answer);
    if (any == Answer::yes) break;
  }
  return any;
}

Outcome walk_case(Walker& walker, const Node& node, const States& states, const Context& context) {
  Outcome outcome;
  std::vector<States> reaching(node.children.size());
  const States starting = before_command(walker, node, states, context);
  for (const State* state : split_on_uses(walker, node, starting)) {
    Step step(walker, state, context);
    const Word subject = step.expander.string(node.words.front());
    Answer matched = Answer::no;
    for (std::size_t at = 0; at < node.children.size(); ++at) {
      walker.budget.spend_on_text(subject.text.size(), node.span);
      const Answer answer = matches(step, subject, *node.children[at]);
      if (answer == Answer::no || matched == Answer::yes) continue;
      reaching[at].add(step.state(), walker.expansion);
      if (!node.children[at]->falls_through) matched = answer;
    }
    step.walk_readers(-1);
    if (matched != Answer::yes) outcome.succeeded.add(step.state(), walker.expansion);
  }
  for (std::size_t at = 0; at < node.children.size(); ++at) {
    const Node& item = *node.children[at];
    const Context chosen = depending_on(walker, item, walker.last_index() + 1, true, context);
    const Outcome body = walk_or_judge(walker, *item.children.back(), reaching[at], states, chosen);
    if (item.falls_through && at + 1 < reaching.size())
      reaching[at + 1].add(body.all(walker.expansion), walker.expansion);
    outcome.add(body, walker.expansion);
  }
  return outcome;
}

Outcome walk_expression(Walker& walker, const Node& node, Step& step) {
  const bool is_test = node.kind == Node::Kind::test;
  List<Word> values(walker.arena);
  for (const syntax::Word& word : node.words)
    values.add(is_test ? step.expander.string(word) : step.expander.arithmetic(word));
  // The operands of a comparison of numbers are arithmetic too.
  for (std::size_t at = 1; at + 1 < values.size(); ++at) {
    if (!values[at].is("-eq|-ne|-lt|-le|-gt|-ge")) continue;
    for (const Word& operand : {values[at - 1], values[at + 1]}) step.expander.forget_assigned(operand);
  }
  step.walk_readers(-1);
  walker.last_test = values.items();
  if (!is_test) return Outcome::either(step.state());
  if (const std::optional<bool> holds =
          step.guessed() ? std::nullopt : decide_test(values.items(), step.options(), true))
    return *holds ? Outcome::success(step.state()) : Outcome::failure(step.state());
  return test_variables(walker, node.words, step.state(), false);
}

/// Gives `walk_step(step)` from `state`. If that has guessed, it is repeated on the course where the guess is wrong.
template <class WalkStep>
Outcome with_and_without_guesses(Walker& walker, const State* state, const Context& context,
                                 const WalkStep& walk_step) {
  Step step(walker, state, context);
  Outcome outcome = walk_step(step);
  if (!step.guessed() || context.dormant || (context.script != nullptr && walker.budget.running_low())) return outcome;
  State* doubting = walker.arena.keep(*state);
  doubting->assume_failure(walker.arena, {AssumedFailure::Kind::guess_failed});
  Step again(walker, doubting, context);
  outcome.add(walk_step(again), walker.expansion);
  return outcome;
}

Outcome walk_from(Walker& walker, const Node& node, const State* state, const Context& context) {
  return with_and_without_guesses(walker, state, context, [&](Step& step) {
    switch (node.kind) {
      case Node::Kind::simple: return walk_simple(walker, node, step, context);
      case Node::Kind::pipeline: return walk_pipeline(walker, node, step, context);
      case Node::Kind::subshell:
        return back_in(walker, step.state(), walk_shell(walker, *node.children.back(), *step.state(), context),
                       context);
      case Node::Kind::for_in:
      case Node::Kind::for_arguments: return walk_for(walker, node, step, context);
      default: return walk_expression(walker, node, step);
    }
  });
}

Outcome walk_body(Walker& walker, const Node& node, const States& states, const Context& context) {
  switch (node.kind) {
    case Node::Kind::sequence: return walk_sequence(walker, node, states, context);
    case Node::Kind::and_or: return walk_and_or(walker, node, states, context);
    case Node::Kind::if_: return walk_if(walker, node, states, context);
    case Node::Kind::case_: return walk_case(walker, node, states, context);
    case Node::Kind::while_:
    case Node::Kind::until:
    case Node::Kind::for_arithmetic: return walk_while(walker, node, states, context);
    case Node::Kind::function: return define_function(walker, node, states, context);
    default: break;
  }
  Outcome outcome;
  const States starting = before_command(walker, node, states, context);
  const bool is_loop = node.kind == Node::Kind::for_in || node.kind == Node::Kind::for_arguments;
  const auto walk_state = [&](const State* state) {
    outcome.add(walk_from(walker, node, state, context), walker.expansion);
  };
  for (const State* state : split_on_uses(walker, node, starting)) {
    // When work runs short in a file, unknown words stand for the lists that a loop has not been walked with.
    if (is_loop && walker.is_in_file(context) && walker.budget.running_low()) {
      std::ranges::for_each(starting, walk_state);
      break;
    }
    walk_state(state);
  }
  after_command(walker, node, outcome, context);
  // A loop's status is that of its last command, which has had its turn.
  if (!node.negated && !is_loop) exit_on_failure(walker, outcome, context);
  return outcome;
}

}  // namespace

Outcome walk_here(Walker& walker, const Node& node, const States& states, const Context& context) {
  if (node.redirects.empty() || node.kind == Node::Kind::simple) return walk_body(walker, node, states, context);
  Outcome outcome;
  const auto walk_redirected = [&](Step& step) {
    Redirections redirections(walker, step, node.redirects, context);
    redirections.record(*step.state(), node.span, -1);
    const Outcome inside = walk_body(walker, node, States(redirections.enter(step.state())), redirections.context);
    step.walk_readers(walker.last_index());
    return redirections.leave(inside);
  };
  for (const State* state : split_on_uses(walker, node, states))
    outcome.add(with_and_without_guesses(walker, state, context, walk_redirected), walker.expansion);
  after_command(walker, node, outcome, context);
  return outcome;
}

Outcome walk(Walker& walker, const Node& node, const States& states, const Context& context) {
  walker.budget.spend(1 + states.size(), node.span);
  // A body counts with the command that holds it.
  std::optional<Budget::Level> level;
  if (node.kind == Node::Kind::sequence) level.emplace(walker.budget, node.span);
  if (!node.background) return walk_here(walker, node, states, context);
  Context job = context;
  job.out_of_order = true;
  ++job.forks;
  Outcome outcome;
  for (const State* state : states) {
    const Outcome after = back_in(walker, state, walk_shell(walker, node, *state, job, true), context);
    outcome.succeeded.add(after.all(walker.expansion), walker.expansion);
  }
  if (node.kind != Node::Kind::sequence || node.name.empty()) return outcome;
  return outcome.changed(walker.expansion, [&](State& state) {
    state.assign(walker.expansion, node.name, std::nullopt, true);
    state.assign(walker.expansion, walker.arena.join({node.name, "_PID"}), std::nullopt);
  });
}

void walk_dormant(Walker& walker, const Node& node, const States& states, Context context) {
  // Nothing that it does leads anywhere.
  Outcome nowhere;
  context.dormant = true;
  context.loop = nullptr;
  context.exited = &nowhere;
  context.returned = &nowhere;
  walk(walker, node, States(states.front()), context);
}

}  // namespace argvet::flow
