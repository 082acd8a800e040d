#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "expand/expander.hpp"
#include "flow/bindings.hpp"
#include "flow/trace.hpp"

namespace argvet {

struct Variable {
  /// Nothing if it is not known.
  std::optional<Value> value;
  bool exported = false;

  std::uint64_t hash() const;
};

struct Function {
  const syntax::Node* definition = nullptr;
  const ScriptFile* script = nullptr;

  std::uint64_t hash() const { return reinterpret_cast<std::uintptr_t>(definition); }
};

struct Directory {
  Path path;
  /// As `pwd` prints it.
  Word word;
  const Directory* previous = nullptr;
  /// What `popd` returns to.
  const Directory* pushed = nullptr;
};

/// What has been printed into a pipe, a substitution or a file. The chain leads backward.
struct Output {
  Word text;
  const Output* earlier = nullptr;
  std::uint64_t hash = 0;
};

struct Trap {
  Word action;
  const ScriptFile* script = nullptr;
  const Trap* earlier = nullptr;
  std::uint64_t hash = 0;
};

/// A variable as it was before `local` hid it.
struct Hidden {
  std::string_view name;
  Variable variable;
  const Hidden* earlier = nullptr;
};

/// The shell at one point in one course of events. It is a few pointers, and is never changed once it is shared.
struct State {
  Bindings<Variable> variables;
  Bindings<Function> functions;
  const Directory* directory = nullptr;
  const Output* output = nullptr;
  const Trap* traps = nullptr;
  const Hidden* hidden = nullptr;
  const AssumedFailure* assumed_failure = nullptr;
  /// `set -e` and `set -u`.
  bool exits_on_failure = false;
  bool rejects_unset = false;

  void assign(Arena& arena, std::string_view name, std::optional<Value> value);
  void assign(Arena& arena, std::string_view name, const Word& value) {
    assign(arena, name, Value{arena.keep(value), 1});
  }
  void print(Arena& arena, const Word& text);
  /// Whether what follows would go the same way in both.
  bool same_as(const State& other) const;
};

std::uint64_t hash_of(const Word& word, std::uint64_t hash = 1);
Word text_of(Arena& arena, const Output* output);

/// What holds in both: whatever differs becomes unknown.
const State* widen(Arena& arena, Budget& budget, const State& left, const State& right);

/// The courses of events that reach one point. They are few: past a cap, new ones are widened into the last, and
/// further assumed failures are no longer followed.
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
  bool holds(const State& state) const;

  const State* const* begin() const { return states_.data(); }
  const State* const* end() const { return states_.data() + size_; }
  const State* front() const { return states_.front(); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  static constexpr std::size_t kMostOrdinary = 8;
  static constexpr std::size_t kMostAfterFailure = 4;

  std::array<const State*, kMostOrdinary + kMostAfterFailure> states_{};
  std::size_t size_ = 0;
};

/// The states after a command, by its exit status.
struct Outcome {
  States succeeded;
  States failed;

  static Outcome either(const State* state) { return {States(state), States(state)}; }
  static Outcome success(const State* state) { return {States(state), {}}; }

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

}  // namespace argvet
