#pragma once

#include <vector>

#include "programs/program.hpp"

// The little languages of awk and sed.
namespace argvet {

/// Strings and regular expressions keep their quotes. The first token and the last three are newlines.
std::vector<std::string_view> awk_tokens(std::string_view program);

struct SedAddress {
  /// A regular expression without its delimiters, or else a number, `$` or a step, as written.
  std::string_view text;
  bool is_regex = false;
  bool ignores_case = false;
};

struct SedCommand {
  std::span<const SedAddress> addresses;
  bool is_negated = false;
  char letter = '\0';
  /// For `s` and `y`.
  std::string_view pattern;
  std::string_view replacement;
  std::string_view flags;
  /// The file or the command of `r`, `w`, `e` and `s///w`.
  Word operand;
};

/// A part of the script that is not known is passed over.
std::span<const SedCommand> parse_sed(Arena& arena, const Word& script);

/// These add the commands that the program runs and the files that it writes.
void describe_awk_program(const Word& program, Call& call);
void describe_sed_script(const Word& script, Call& call);

/// The script that a call of sed is given in its arguments, or on `input`, which may be null.
Word sed_script(Arena& arena, const Arguments& args, const Word* input);

}  // namespace argvet
