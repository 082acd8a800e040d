#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expand/word.hpp"

namespace argvet::sql {

/// They differ in what is a string, a comment or a command of the client.
enum class Dialect : std::uint8_t { postgres, mysql, sqlite, transact };

struct Token {
  enum class Kind : std::uint8_t {
    /// A keyword, a bare name or a number.
    word,
    /// A name in quotes, which `text` is without; likewise for `string`.
    name,
    string,
    symbol,
    /// A word with a part that the line does not fix.
    unknown,
    /// A line such as `\gexec` or `.open x.db`; `text` is its first word.
    client_command,
  };

  Kind kind = Kind::symbol;
  std::string_view text;
  /// For a client's command, the word after it.
  std::string_view argument;

  /// Whether it is one of the keywords or symbols "a|b", in any letter case.
  bool is(std::string_view choices) const;
  bool is_name() const { return kind == Kind::word || kind == Kind::name || kind == Kind::unknown; }
};

/// Cuts text into statements. Tokens are views into the word's text.
class Tokenizer {
 public:
  Tokenizer(const Word& text, Dialect dialect);

  /// Fills `statement` with the tokens up to the next `;`, or up to and with a client's command. False at the end.
  bool next(std::vector<Token>& statement);

 private:
  bool sees(std::string_view start) const { return std::string_view(masked_).substr(at_).starts_with(start); }
  bool starts_line() const;
  /// Moves past the next `end`, and returns what came before it.
  std::string_view take_until(std::string_view end);
  bool skip_comment();
  std::string_view take_quoted(char closer, bool has_escapes);
  std::string_view dollar_tag() const;
  Token take_token(bool starts_statement);

  std::string_view text_;
  /// `text_` with its unknown parts overwritten, so that their source text is not taken for SQL.
  std::string masked_;
  Dialect dialect_;
  std::size_t at_ = 0;
};

}  // namespace argvet::sql
