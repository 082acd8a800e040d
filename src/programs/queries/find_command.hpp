#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "expand/word.hpp"

namespace argvet {

/// A part of find's expression.
struct FindTerm {
  enum class Kind : std::uint8_t {
    /// `a -a b`, or `a b`.
    all_of,
    /// `a -o b`
    any_of,
    /// `a , b`
    sequence,
    negation,
    /// Holds for some paths, as `-name` does.
    test,
    /// Holds for every path, as `-maxdepth` does.
    setting,
    prune,
    /// Prints the path and nothing else.
    listing,
    /// Prints more than the path, or writes to the file that is its operand.
    report,
    removal,
    /// Starts its operands, as `-exec` does.
    launch,
  };

  Kind kind = Kind::all_of;
  std::string_view name;
  std::span<const Word> operands;
  std::span<const FindTerm> terms;

  /// Whether the first operand certainly is one of `choices`.
  bool value_is(std::string_view choices) const { return !operands.empty() && operands.front().is(choices); }
};

/// A parsed `find` command.
struct FindCommand {
  /// "." if the command names none.
  std::span<const Word> roots;
  /// With the `-print` that find adds if there is no action.
  FindTerm expression;
  std::size_t min_depth = 0;
  std::size_t max_depth = npos;
  bool depth_first = false;
  bool follows_roots = false;
  bool follows_links = false;
  /// False if a word of the expression is not known, or find would refuse it.
  bool understood = true;
  /// It has a primary that argvet does not know, and takes for a test.
  bool has_unknown_primary = false;
  /// It has a test that few files pass, and that names, paths and types do not decide.
  bool is_vague = false;
};

/// `argv` is the whole command.
FindCommand parse_find(Arena& arena, std::span<const Word> argv);

/// Takes the command after `-exec`, with the `;` or `{} +` that ends it.
std::span<const Word> take_exec_command(std::span<const Word>& words);

}  // namespace argvet
