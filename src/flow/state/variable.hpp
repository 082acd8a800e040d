#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "expand/expander.hpp"
#include "flow/trace.hpp"

namespace argvet {

struct Variable;

/// What a variable was in one of the courses of events that have been merged.
struct Alternative {
  /// Null if the line had not touched it.
  const Variable* variable = nullptr;
  /// Set if it takes a failure to get this value.
  const AssumedFailure* assumed_failure = nullptr;
  std::uint64_t hash = 0;
};

struct Variable {
  /// Nothing if it is not known. With `alternatives`, it is what they have in common.
  std::optional<Value> value;
  std::span<const Alternative> alternatives;
  bool exported = false;
  bool readonly = false;
  bool array = false;
  /// A nameref: `value` is the name of another variable.
  bool reference = false;
  /// It has an attribute that is not followed, as after `declare -i`, so no value of it is known.
  bool opaque = false;
  /// A function has declared it.
  bool local = false;
  /// It was assigned before the name of the function that is running, and no declaration has touched it since.
  bool temporary = false;
  /// `value` is only a guess, as after code that could not be read.
  bool in_doubt = false;

  std::uint64_t hash() const;
};

std::uint64_t hash_of(const Word& word, std::uint64_t hash = 1);

/// Whether the shell gives the variable values of its own, whatever the line assigns.
bool is_set_by_shell(std::string_view name);

/// Stands for any number of elements of the array `name`.
Word some_elements(Arena& arena, std::string_view name, Span span = {});

/// A variable that is `left` or `right`, with both as its alternatives. Null is one that the line has not touched.
/// `right_failure`, if set, is what it takes to get `right`.
const Variable* either_variable(Arena& arena, std::string_view name, const Variable* left, const Variable* right,
                                const AssumedFailure* right_failure = nullptr);

/// The variable with some other value, which is not empty unless its own may be.
const Variable* with_other_value(Arena& arena, std::string_view name, const Variable& variable);

/// What a new shell gets of the variable, or null.
const Variable* as_inherited(Arena& arena, std::string_view name, const Variable& variable);

/// `left` if it already allows for `right`, else only what the two have in common.
const Variable* widen_variable(Arena& arena, std::string_view name, const Variable* left, const Variable* right);

}  // namespace argvet
