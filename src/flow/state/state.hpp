#pragma once

#include <cstdint>
#include <optional>

#include "base/shell_kind.hpp"
#include "flow/state/bindings.hpp"
#include "flow/state/variable.hpp"

namespace argvet {

struct Function {
  const syntax::Node* definition = nullptr;
  const ScriptFile* script = nullptr;
  /// Another definition that may be in force instead.
  const Function* other = nullptr;
  /// The name may also be no function at all.
  bool may_be_undefined = false;
  bool exported = false;

  std::uint64_t hash() const;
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
  /// The chain is only one of the things that may have been printed.
  bool inexact = false;
};

/// What sets off a trap.
enum class TrapEvent : std::uint8_t { exit, error, debug, function_return, signal };

struct Trap {
  Word action;
  TrapEvent event = TrapEvent::exit;
  const ScriptFile* script = nullptr;
  /// The function that set it, or null.
  const syntax::Node* function = nullptr;
  const Trap* earlier = nullptr;
  std::uint64_t hash = 0;
  /// A subshell has it from its parent.
  bool inherited = false;
  /// As they were when it was set.
  Bindings<Variable> variables;
};

/// A variable as it was before `local` hid it.
struct Hidden {
  /// Null if the line had not touched it.
  const Variable* variable = nullptr;

  std::uint64_t hash() const { return variable != nullptr ? variable->hash() : 0; }
};

/// The shell at one point in one course of events. It is a few pointers, and is never changed once it is shared.
struct State {
  /// The positional parameters are the array "@".
  Bindings<Variable> variables;
  Bindings<Function> functions;
  /// What the running function has hidden.
  Bindings<Hidden> hidden;
  const Directory* directory = nullptr;
  const Output* output = nullptr;
  const Trap* traps = nullptr;
  const AssumedFailure* assumed_failure = nullptr;
  ShellOptions options;
  /// False only if no variable has alternatives.
  bool has_alternatives = false;

  ShellKind shell() const { return options.has(ShellOption::zsh) ? ShellKind::zsh : ShellKind::bash; }
  /// The variable that `name` stands for, through namerefs. Empty if that is not known.
  std::string_view target_of(std::string_view name) const;
  /// The variable with its attributes, even if the line has not touched it.
  Variable declared(std::string_view name) const;

  /// Sets all elements, as far as namerefs and attributes allow.
  void assign(ExpansionContext& context, std::string_view name, std::optional<Value> value, bool makes_array = false);
  /// `name=value`, which in bash leaves the other elements of an array.
  void assign(ExpansionContext& context, std::string_view name, const Word& value);
  /// The same for a builtin's operand, which may have a subscript or be unknown. No `value` is an unknown one.
  void assign_operand(ExpansionContext& context, const Word& name, const std::optional<Word>& value);
  /// Notes that something which is not followed may have changed it. Its value is still the best guess.
  void doubt_variable(Arena& arena, std::string_view name);
  void doubt_variables(ExpansionContext& context);
  /// Notes that each variable is as likely to have been changed as not.
  void unsettle_variables(ExpansionContext& context);

  void print(Arena& arena, const Word& text);
  /// Notes that something else may have been printed instead, or as well.
  void blur_output(Arena& arena, const Word* instead = nullptr);
  /// The same, where what was printed already allows for that.
  void mark_output_inexact(Arena& arena);

  /// From here on, this is the course of events in which `failure` has happened.
  void assume_failure(Arena& arena, AssumedFailure failure);
  /// Whether this is the course of events in which no guess is made.
  bool follows_wrong_guess() const {
    return assumed_failure != nullptr && assumed_failure->kind == AssumedFailure::Kind::guess_failed;
  }

  /// Whether the two differ in nothing but their variables.
  bool same_apart_from_variables(const State& other) const;
  /// Whether what follows would go the same way in both.
  bool same_as(const State& other) const {
    return this == &other || (variables == other.variables && same_apart_from_variables(other));
  }
};

/// Variables that are set for one command only.
class TemporaryVariables {
 public:
  explicit TemporaryVariables(Arena& arena) : arena_(arena), saved_(arena) {}

  /// Remembers how `name` is now.
  void save(const State& state, std::string_view name) { saved_.add({name, state.variables.find(name)}); }
  void set(State& state, std::string_view name, const Variable& variable) {
    saved_.add({name, state.variables.find(name), variable.temporary});
    state.variables.set(arena_, name, variable);
  }
  void restore(State& state) const;
  bool empty() const { return saved_.empty(); }

 private:
  struct Saved {
    std::string_view name;
    const Variable* was;
    bool is_prefix = false;
  };

  Arena& arena_;
  List<Saved> saved_;
};

enum class Likelihood { after_wrong_guess, after_failure, ordinary };
Likelihood likelihood(const State& state);
/// Whether both have known positional parameters, and `state` has fewer.
bool has_fewer_arguments(const State& state, const State& other);
bool same_place(const Directory* left, const Directory* right);
/// A directory of which nothing is known.
const Directory* unknown_directory(Arena& arena);
Word text_of(Arena& arena, const Output* output);
/// The options with which a shell of that kind starts.
ShellOptions initial_options(ShellKind shell);

/// Identifies a chain of outputs or traps.
template <class Link>
std::uint64_t hash_of_chain(const Link* link) {
  return link != nullptr ? link->hash : 1;
}

}  // namespace argvet
