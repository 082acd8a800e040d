#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/budget.hpp"
#include "base/span.hpp"

// Bash evaluates a name that it meets in arithmetic as arithmetic in turn, so the name's value can hold an array index
// that runs a command. These functions find the places where that may happen.
namespace argvet {

struct UnfixedArithmetic {
  /// A sentence that names the construct.
  std::string_view detail;
  Span span;
};

/// The first such place in `text`. Quotes, comments and here-documents are read like the rest, so that no mistake
/// about quoting can hide one.
std::optional<UnfixedArithmetic> scan_arithmetic(std::string_view text, Budget& budget);

/// A word as far as the line writes it out.
struct WrittenWord {
  std::string_view start;
  /// Nothing follows `start`.
  bool whole = true;
};

/// Whether `name` is a builtin that takes variables' names or arithmetic.
bool may_evaluate_operands(std::string_view name);

/// A sentence on how the builtin `name` may evaluate one of `words`, or nothing.
std::optional<std::string_view> evaluated_operand(std::string_view name, std::span<const WrittenWord> words);

/// How many bytes at the start of `text` are written numbers, operators and white space.
std::size_t fixed_arithmetic_length(std::string_view text);

}  // namespace argvet
