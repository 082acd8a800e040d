#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "flow/state/state.hpp"

namespace argvet {

/// The courses of events that reach one point. They are few. Past a cap the most similar ones are merged, and each
/// variable in which they differ keeps its values as alternatives, which are taken apart again where it is used.
class States {
 public:
  States() = default;
  explicit States(const State* state) : states_{state}, size_(1) {}

  void add(const State* state, ExpansionContext& context);
  void add(const States& others, ExpansionContext& context) {
    if (empty()) {
      *this = others;
      return;
    }
    for (const State* state : others) add(state, context);
  }

  const State* const* begin() const { return states_.data(); }
  const State* const* end() const { return states_.data() + size_; }
  const State* front() const { return states_.front(); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  static constexpr std::size_t kMostOrdinary = 8;
  static constexpr std::size_t kMostAfterFailure = 4;

  bool is_over_cap(bool ordinary, const Budget& budget) const;
  /// Merges the state at `from` into that at `into`.
  void merge(std::size_t into, std::size_t from, ExpansionContext& context);
  void erase(std::size_t at);
  /// Merges two states that differ in at most one variable, which loses nothing. False if there are none.
  bool merge_without_loss(ExpansionContext& context);
  void merge_last_into_closest(ExpansionContext& context);
  void shed_failure(ExpansionContext& context);

  /// With room for the one that passes a cap.
  std::array<const State*, kMostOrdinary + kMostAfterFailure + 1> states_{};
  std::size_t size_ = 0;
};

/// The states after a command, by its exit status.
struct Outcome {
  States succeeded;
  States failed;

  static Outcome either(const State* state) { return {States(state), States(state)}; }
  static Outcome success(const State* state) { return {States(state), {}}; }
  static Outcome failure(const State* state) { return {{}, States(state)}; }

  void add(const Outcome& other, ExpansionContext& context) {
    succeeded.add(other.succeeded, context);
    failed.add(other.failed, context);
  }
  States all(ExpansionContext& context) const {
    States states = succeeded;
    states.add(failed, context);
    return states;
  }
  /// Applies `change` to a copy of each state.
  template <class Change>
  Outcome changed(ExpansionContext& context, const Change& change) const {
    Outcome result;
    for (const auto half : {&Outcome::succeeded, &Outcome::failed}) {
      for (const State* state : this->*half) {
        State* copy = context.arena.keep(*state);
        change(*copy);
        (result.*half).add(copy, context);
      }
    }
    return result;
  }
};

/// The one of `candidates`, which are not empty, that differs least from `state`.
const State* closest_to(const State& state, std::span<const State* const> candidates, Budget& budget);

/// What holds in both `earlier` and `later`: whatever differs becomes unknown, so that a loop comes to rest.
const State* widen(ExpansionContext& context, const State& earlier, const State& later);

}  // namespace argvet
