#pragma once

#include "programs/code/process.hpp"

// Conditions on a script's own arguments, so that `tool.py test` is not judged by what `tool.py reset` does. No other
// condition is decided: a loop or a callback may have changed what it tests.
namespace argvet::code {

/// Whether the value is the script's list of arguments, or comes from it.
bool is_from_arguments(const Value& value);

/// Whether the script's arguments hold `word`, alone or as an option's value.
Answer arguments_hold(const Process& process, std::string_view word);

/// The field `name` of what an option parser returned. It is true if the arguments hold an option so named.
Value parsed_option(const Process& process, std::string_view name);

/// `left == right`.
Answer are_equal(const Process& process, const Value& left, const Value& right);
/// `item in container`.
Answer is_among(const Process& process, const Value& item, const Value& container);

inline Value truth_value(Answer truth) { return {.truth = truth}; }

}  // namespace argvet::code
