#pragma once

#include <optional>

#include "base/budget.hpp"
#include "programs/arguments.hpp"
#include "programs/format/spec.hpp"
#include "programs/lines/text.hpp"

namespace argvet::lines {

/// A call of a program that prints some of its input.
struct Filter {
  std::string_view name;
  const Program& program;
  const Arguments& args;
  Arena& arena;
  Budget& budget;
};

/// At least all that the filter would print of `input`: where a test is not decided, the line is kept. Nothing if the
/// filter is not followed, or the budget runs out.
std::optional<Text> output_of(const Filter& filter, const Text& input);

// These throw NotFollowed.
Text grep_output(const Filter& grep, const Text& input);
Text sed_output(const Filter& sed, const Text& input);
Text awk_output(const Filter& awk, const Text& input);

/// The text of a word that the line fixes. It may be null.
std::string_view fixed_text(const Word* word);
/// Likewise, a number without a sign.
std::size_t fixed_number(std::string_view digits);
/// Throws if the filter has an option that is not in `options`.
void allow_only(const Filter& filter, std::string_view options);

}  // namespace argvet::lines
