#include "evidence/line/conditions.hpp"

#include <algorithm>
#include <span>

namespace argvet::evidence {
namespace {

bool is_part_of(const Condition& condition, int invocation) {
  return condition.first <= invocation && invocation < condition.end;
}

bool is_in_chain(const Condition* wanted, const Condition* chain) {
  while (chain != nullptr && chain != wanted) chain = chain->outer;
  return chain == wanted;
}

/// Whether the condition only prepares the place for what follows, and so hardly ever fails.
bool is_formality(const Trace& trace, const Condition& condition) {
  for (int index = condition.first; index < condition.end; ++index) {
    if (!trace.at(index).runs("cd|pushd|mkdir")) return false;
  }
  return condition.succeeded == Answer::yes && condition.test.empty();
}

/// As in `git commit || exit`.
bool ends_on_failure(const Trace& trace, int earlier) {
  if (static_cast<std::size_t>(earlier) + 1 == trace.invocations.size()) return false;
  const Invocation& next = trace.at(earlier + 1);
  return next.runs("exit|return") && next.condition != nullptr && is_part_of(*next.condition, earlier) &&
         next.condition->succeeded == Answer::no;
}

/// The words of the condition, if it is a single `test`, `[ ]` or `[[ ]]`.
std::span<const Word> test_of(const Trace& trace, const Condition& condition) {
  if (!condition.test.empty() || condition.first == condition.end || condition.succeeded == Answer::maybe)
    return condition.test;
  const Invocation& last = trace.at(condition.end - 1);
  if (!last.has(Trait::tests)) return {};
  const std::span<const Word> words = last.argv.subspan(1);
  return !words.empty() && words.back().is("]|]]") ? words.first(words.size() - 1) : words;
}

struct ExistenceTest {
  const Word* path = nullptr;
  /// What the condition then says of the file.
  bool exists = false;
};

ExistenceTest existence_test_of(const Trace& trace, const Condition& condition) {
  std::span<const Word> words = test_of(trace, condition);
  const bool negated = !words.empty() && words.front().is("!");
  words = words.subspan(negated ? 1 : 0);
  if (words.size() != 2 || !words.front().is("-e|-f|-r|-s|-w")) return {};
  return {&words.back(), (condition.succeeded == Answer::yes) != negated};
}

bool picks(const Trace& trace, const Condition* condition) {
  for (; condition != nullptr; condition = condition->outer) {
    if (condition->first < condition->end && !trace.at(condition->first).out_of_order) break;
    const Word* tested = existence_test_of(trace, *condition).path;
    if (tested == nullptr || test_of(trace, *condition).end()[-2].is("-s")) return true;
  }
  return false;
}

/// Whether the condition is about the effect's file in any way.
bool mentions(Inspector& inspector, const Condition& condition, const Effect& effect) {
  const Trace& trace = inspector.trace;
  const auto is_the_file = [&](const Word& word) {
    const Path& directory = trace.at(effect.invocation).directory;
    return resolve(inspector.arena, word, directory, inspector.request.environment).text == effect.path.text;
  };
  for (int index = condition.first; index < condition.end; ++index) {
    const Invocation& part = trace.at(index);
    const bool only_looks = part.side_effects == SideEffects::none && !part.has(Trait::copies_files);
    if (only_looks && inspector.may_spend(part.argv.size()) && std::ranges::any_of(part.argv, is_the_file)) return true;
  }
  return std::ranges::any_of(condition.test, is_the_file);
}

}  // namespace

Certainty certainty_of(const Trace& trace, int earlier, int later) {
  const Invocation& first = trace.at(earlier);
  const Invocation& second = trace.at(later);
  const bool is_other_course = first.assumed_failure != nullptr && first.assumed_failure != second.assumed_failure;
  if (earlier >= later || first.dormant || is_other_course || (first.out_of_order && !second.out_of_order))
    return Certainty::none;
  const Condition* needed = first.condition;
  while (!is_in_chain(needed, second.condition)) {
    if (needed == nullptr || !is_formality(trace, *needed)) return Certainty::none;
    needed = needed->outer;
  }
  for (const Condition* condition = second.condition; condition != needed; condition = condition->outer) {
    if (!is_part_of(*condition, earlier) || condition->succeeded == Answer::maybe) continue;
    return condition->succeeded == Answer::yes ? Certainty::succeeded : Certainty::none;
  }
  return ends_on_failure(trace, earlier) ? Certainty::succeeded : Certainty::ran;
}

bool is_picked_in_loop(const Inspector& inspector, int invocation) {
  const Trace& trace = inspector.trace;
  if (!trace.at(invocation).out_of_order) return false;
  for (int index = invocation - 1; index >= 0 && trace.at(index).out_of_order; --index) {
    if (trace.at(index).runs("continue") && picks(trace, trace.at(index).condition)) return true;
  }
  return picks(trace, trace.at(invocation).condition);
}

Answer reaches_existing_file(Inspector& inspector, const Effect& effect) {
  const Trace& trace = inspector.trace;
  Answer answer = Answer::yes;
  for (const Condition* condition = trace.at(effect.invocation).condition; condition != nullptr;
       condition = condition->outer) {
    if (!mentions(inspector, *condition, effect)) continue;
    const ExistenceTest test = existence_test_of(trace, *condition);
    if (test.path != nullptr) return test.exists ? Answer::yes : Answer::no;
    if (condition->succeeded != Answer::yes || !test_of(trace, *condition).empty()) answer = Answer::maybe;
  }
  for (int index = 0; index < effect.invocation; ++index) {
    const Invocation& step = trace.at(index);
    if (step.condition == nullptr || !step.runs("exit|return|continue")) continue;
    if (!mentions(inspector, *step.condition, effect)) continue;
    const ExistenceTest test = existence_test_of(trace, *step.condition);
    if (test.exists) return Answer::no;
    if (test.path == nullptr) answer = Answer::maybe;
  }
  return answer;
}

}  // namespace argvet::evidence
