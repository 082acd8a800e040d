#include "flow/state/courses.hpp"

#include <algorithm>

namespace argvet {
namespace {

// Counting differences stops here.
constexpr std::size_t kManyDifferences = 16;
// Nobody plans for more failures in a row.
constexpr std::size_t kManyFailures = 8;

std::size_t differing_variables(const State& left, const State& right, std::size_t enough, Budget& budget) {
  std::size_t count = 0;
  left.variables.for_each_difference(right.variables, [&](std::string_view) { return ++count < enough; });
  budget.spend(cost::kLookup * (count + 1), {});
  return count;
}

/// What merging the two would lose: most of all the directory, then anything else but variables.
std::size_t distance(const State& left, const State& right, Budget& budget) {
  const std::size_t rank = left.same_apart_from_variables(right)         ? 0
                           : same_place(left.directory, right.directory) ? 1
                                                                         : 2;
  return rank * (kManyDifferences + 1) + differing_variables(left, right, kManyDifferences, budget);
}

std::size_t failures_before(const State& state) {
  if (state.follows_wrong_guess()) return kManyFailures + 1;
  std::size_t count = 0;
  for (const AssumedFailure* each = state.assumed_failure; each != nullptr && count < kManyFailures;
       each = each->earlier)
    ++count;
  return count;
}

/// One command's failure is noted once for each course that reaches it.
bool same_failure(const State& left, const State& right) {
  const AssumedFailure* one = left.assumed_failure;
  const AssumedFailure* other = right.assumed_failure;
  return one == other || (one != nullptr && other != nullptr && one->kind == other->kind && one->text == other->text &&
                          one->earlier == other->earlier);
}

Function either_function(ExpansionContext& context, const Function* left, const Function* right) {
  Function both = left != nullptr ? *left : *right;
  both.may_be_undefined = left == nullptr || right == nullptr || left->may_be_undefined || right->may_be_undefined;
  for (const Function* added = right; added != nullptr; added = added->other) {
    const Function* same = &both;
    for (; same != nullptr && same->definition != added->definition; same = same->other) context.budget.spend(1, {});
    if (same == nullptr) both.other = context.arena.keep(Function{added->definition, added->script, both.other});
  }
  return both;
}

const Directory* either_directory(Arena& arena, const Directory* left, const Directory* right) {
  if (left == right) return left;
  if (!same_place(left, right)) return unknown_directory(arena);
  Directory* both = arena.keep(*left);
  if (!same_place(left->previous, right->previous)) both->previous = nullptr;
  if (!same_place(left->pushed, right->pushed)) both->pushed = unknown_directory(arena);
  return both;
}

const Trap* all_traps(ExpansionContext& context, const Trap* left, const Trap* right) {
  const Trap* all = left;
  for (; right != nullptr && hash_of_chain(right) != hash_of_chain(left); right = right->earlier) {
    const Trap* same = all;
    for (; same != nullptr && (same->event != right->event || same->action.text != right->action.text);
         same = same->earlier)
      context.budget.spend(1, {});
    if (same != nullptr) continue;
    Trap* added = context.arena.keep(*right);
    added->earlier = all;
    added->hash = hash_of(added->action, hash_of_chain(all));
    all = added;
  }
  return all;
}

/// A state that allows for both. `combine(name, left, right)` gives each variable in which they differ.
template <class Combine>
State* combined(ExpansionContext& context, const State& left, const State& right, const Combine& combine) {
  Arena& arena = context.arena;
  State* both = arena.keep(left);
  left.variables.for_each_difference(right.variables, [&](std::string_view name) {
    context.budget.spend(cost::kRecord, {});
    both->variables.restore(arena, name, combine(name, left.variables.find(name), right.variables.find(name)));
    return true;
  });
  left.hidden.for_each_difference(right.hidden, [&](std::string_view name) {
    context.budget.spend(cost::kRecord, {});
    const Hidden* one = left.hidden.find(name);
    const Hidden* other = right.hidden.find(name);
    // If only one has made it local, the other's assignments outlast the function.
    const bool in_both = one != nullptr && other != nullptr;
    both->hidden.set(arena, name, {in_both ? combine(name, one->variable, other->variable) : arena.keep(Variable{})});
    return true;
  });
  left.functions.for_each_difference(right.functions, [&](std::string_view name) {
    both->functions.set(arena, name, either_function(context, left.functions.find(name), right.functions.find(name)));
    return true;
  });
  both->directory = either_directory(arena, left.directory, right.directory);
  both->traps = all_traps(context, left.traps, right.traps);
  both->options = left.options.merged_with(right.options);
  both->has_alternatives = left.has_alternatives || right.has_alternatives;
  return both;
}

const Word* last_printed(const State& state) { return state.output != nullptr ? &state.output->text : nullptr; }

}  // namespace

const State* closest_to(const State& state, std::span<const State* const> candidates, Budget& budget) {
  const State* closest = nullptr;
  std::size_t least = npos;
  for (const State* candidate : candidates) {
    const std::size_t far = distance(state, *candidate, budget);
    if (far > least) continue;
    least = far;
    closest = candidate;
  }
  return closest;
}

const State* widen(ExpansionContext& context, const State& earlier, const State& later) {
  State* both =
      combined(context, earlier, later, [&](std::string_view name, const Variable* left, const Variable* right) {
        return widen_variable(context.arena, name, left, right);
      });
  both->assumed_failure = later.assumed_failure;
  if (hash_of_chain(earlier.output) != hash_of_chain(later.output) &&
      (earlier.output == nullptr || !earlier.output->inexact)) {
    both->output = later.output;
    both->blur_output(context.arena, last_printed(later));
  }
  return both;
}

void States::add(const State* state, ExpansionContext& context) {
  const bool ordinary = state->assumed_failure == nullptr;
  for (std::size_t at = 0; at < size_; ++at) {
    if (!states_[at]->same_as(*state)) continue;
    if (!ordinary) {
      if (likelihood(*state) > likelihood(*states_[at])) states_[at] = state;
      return;
    }
    if (states_[at]->assumed_failure == nullptr || size_ < kMostOrdinary) {
      states_[at] = state;
      return;
    }
    erase(at);
    break;
  }
  states_[size_++] = state;
  if (size_ == 1 || !is_over_cap(ordinary, context.budget)) return;
  while (merge_without_loss(context)) {
  }
  while (is_over_cap(false, context.budget)) shed_failure(context);
  while (is_over_cap(true, context.budget)) merge_last_into_closest(context);
}

bool States::is_over_cap(bool ordinary, const Budget& budget) const {
  const auto count = std::count_if(begin(), end(),
                                   [&](const State* state) { return (state->assumed_failure == nullptr) == ordinary; });
  const std::size_t cap = budget.running_low() ? 1 : ordinary ? kMostOrdinary : kMostAfterFailure;
  return static_cast<std::size_t>(count) > cap;
}

void States::erase(std::size_t at) {
  for (--size_; at < size_; ++at) states_[at] = states_[at + 1];
}

void States::merge(std::size_t into, std::size_t from, ExpansionContext& context) {
  const State& left = *states_[into];
  const State& right = *states_[from];
  const AssumedFailure* failure = same_failure(left, right) ? nullptr : right.assumed_failure;
  State* both = combined(context, left, right, [&](std::string_view name, const Variable* one, const Variable* other) {
    return either_variable(context.arena, name, one, other, failure);
  });
  both->has_alternatives = true;
  if (hash_of_chain(left.output) != hash_of_chain(right.output))
    both->blur_output(context.arena, last_printed(right.output != nullptr ? right : left));
  states_[into] = both;
  erase(from);
}

bool States::merge_without_loss(ExpansionContext& context) {
  for (std::size_t from = 1; from < size_; ++from) {
    for (std::size_t into = 0; into < from; ++into) {
      const State& left = *states_[into];
      const State& right = *states_[from];
      if (!same_failure(left, right) || !left.same_apart_from_variables(right) ||
          differing_variables(left, right, 2, context.budget) > 1) {
        continue;
      }
      merge(into, from, context);
      return true;
    }
  }
  context.budget.spend(size_, {});
  return false;
}

void States::merge_last_into_closest(ExpansionContext& context) {
  std::array<const State*, kMostOrdinary + kMostAfterFailure + 1> ordinary{};
  const auto last = std::copy_if(begin(), end(), ordinary.begin(),
                                 [](const State* state) { return state->assumed_failure == nullptr; }) -
                    1;
  const State* closest = closest_to(**last, {ordinary.begin(), last}, context.budget);
  const auto index_of = [&](const State* state) {
    return static_cast<std::size_t>(std::find(begin(), end(), state) - begin());
  };
  merge(index_of(closest), index_of(*last), context);
}

/// A failure that has only changed variables lives on in their alternatives. If there is no such one, the course that
/// takes the most failures is no longer followed, and of those the oldest.
void States::shed_failure(ExpansionContext& context) {
  std::size_t least_likely = 0;
  for (std::size_t from = 0; from < size_; ++from) {
    const std::size_t failures = failures_before(*states_[from]);
    if (failures > failures_before(*states_[least_likely])) least_likely = from;
    for (std::size_t into = 0; into < size_ && failures > 0; ++into) {
      const State& other = *states_[into];
      const bool is_as_likely =
          failures_before(other) < failures || (into != from && same_failure(other, *states_[from]));
      if (is_as_likely && other.same_apart_from_variables(*states_[from])) return merge(into, from, context);
    }
  }
  erase(least_likely);
}

}  // namespace argvet
