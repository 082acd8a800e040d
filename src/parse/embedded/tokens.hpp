#pragma once

#include "parse/embedded/builder.hpp"

// Ruby and Perl have no grammar here. Their tokens tell code from strings, patterns and comments.
namespace argvet::code {

struct Token {
  enum class Type : std::uint8_t {
    /// A word, or a variable with its sigil.
    name,
    /// A number, string, list of words, pattern or command in backticks: `node`.
    literal,
    /// An operator or a bracket. The end of a line of Ruby is ";".
    mark,
    end,
  };

  Type type = Type::end;
  std::string_view text;
  Span range;
  bool after_blank = false;
  const Node* node = nullptr;

  bool is(std::string_view written) const { return type != Type::literal && text == written; }
};

/// What the lexer and the parser of one piece of Ruby or Perl share.
struct Dialect : Builder {
  bool is_ruby = false;
  /// A string or a bracket does not end.
  bool is_broken = false;
};

/// The last token is `end`.
std::vector<Token> tokens_of(Dialect& dialect, Span range);

/// Reads the statements in `range`. A single one stands for itself, as it does in an interpolation.
const Node* parse_tokens(Dialect& dialect, Span range);

}  // namespace argvet::code
