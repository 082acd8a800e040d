#include "rules/packs/databases/sql_tokens.hpp"

#include <algorithm>
#include <utility>

namespace argvet::sql {
namespace {

constexpr char kUnknownByte = '\x01';

bool is_word_char(char c) { return is_name_char(c) || c == kUnknownByte || static_cast<unsigned char>(c) >= 0x80; }

/// `COPY … FROM stdin`, whose rows follow the statement.
bool is_followed_by_rows(const std::vector<Token>& statement) {
  return !statement.empty() && statement.front().is("copy") &&
         std::ranges::any_of(statement, [](const Token& token) { return token.is("stdin"); });
}

/// Without its quotes.
std::string_view first_word(std::string_view text) {
  text = trim_start(text, " \t`\"'");
  return text.substr(0, text.find_first_of(" \t\r;`\"'"));
}

}  // namespace

bool Token::is(std::string_view choices) const {
  if (kind != Kind::word && kind != Kind::symbol && kind != Kind::client_command) return false;
  return std::ranges::any_of(Split(choices, '|'),
                             [&](std::string_view choice) { return equal_ignoring_case(text, choice); });
}

Tokenizer::Tokenizer(const Word& text, Dialect dialect)
    : text_(text.text), masked_(text.masked(kUnknownByte)), dialect_(dialect) {}

bool Tokenizer::starts_line() const {
  const std::size_t before = at_ == 0 ? npos : masked_.find_last_not_of(" \t", at_ - 1);
  return before == npos || masked_[before] == '\n';
}

std::string_view Tokenizer::take_until(std::string_view end) {
  const std::size_t start = at_;
  const std::size_t found = std::min(masked_.find(end, at_), masked_.size());
  at_ = std::min(found + end.size(), masked_.size());
  return text_.substr(start, found - start);
}

bool Tokenizer::skip_comment() {
  if (sees("--") || (dialect_ == Dialect::mysql && sees("#"))) {
    take_until("\n");
  } else if (dialect_ == Dialect::mysql && sees("/*!")) {
    // MySQL runs what such a comment holds, after a version number.
    at_ = std::min(masked_.find_first_not_of("0123456789", at_ + 3), masked_.size());
  } else if (dialect_ == Dialect::mysql && sees("*/")) {
    at_ += 2;
  } else if (sees("/*")) {
    const bool nests = dialect_ == Dialect::postgres || dialect_ == Dialect::transact;
    at_ += 2;
    for (std::size_t depth = 1; depth > 0 && at_ < masked_.size();) {
      const bool opens = nests && sees("/*");
      const bool closes = sees("*/");
      depth = depth + (opens ? 1 : 0) - (closes ? 1 : 0);
      at_ += opens || closes ? 2 : 1;
    }
  } else {
    return false;
  }
  return true;
}

std::string_view Tokenizer::take_quoted(char closer, bool has_escapes) {
  const std::size_t start = ++at_;
  for (; at_ < masked_.size(); ++at_) {
    const bool doubled = masked_[at_] == closer && masked_[at_ + 1] == closer;
    if (doubled || (has_escapes && masked_[at_] == '\\')) {
      ++at_;
    } else if (masked_[at_] == closer) {
      return text_.substr(start, at_++ - start);
    }
  }
  at_ = masked_.size();
  return text_.substr(start);
}

/// "$$" or "$name$", if one starts here.
std::string_view Tokenizer::dollar_tag() const {
  if (dialect_ != Dialect::postgres || !sees("$")) return {};
  std::size_t end = at_ + 1;
  while (is_name_char(masked_[end])) ++end;
  return masked_[end] == '$' ? text_.substr(at_, end + 1 - at_) : std::string_view{};
}

Token Tokenizer::take_token(bool starts_statement) {
  using Kind = Token::Kind;
  const std::size_t start = at_;
  const char c = masked_[at_];
  if (c == '\\' && dialect_ == Dialect::mysql) {
    at_ = std::min(at_ + 2, masked_.size());
    return {Kind::client_command, text_.substr(start, 2)};
  }
  if (c == '\\' || (c == '.' && dialect_ == Dialect::sqlite && starts_statement && starts_line())) {
    const std::string_view line = take_until("\n");
    const std::string_view command = line.substr(0, line.find_first_of(" \t\r;"));
    return {Kind::client_command, command, first_word(line.substr(command.size()))};
  }
  const bool is_mysql = dialect_ == Dialect::mysql;
  if (c == '\'' || (c == '"' && is_mysql)) return {Kind::string, take_quoted(c, is_mysql)};
  if (dialect_ == Dialect::postgres && (sees("E'") || sees("e'"))) {
    ++at_;
    return {Kind::string, take_quoted('\'', true)};
  }
  if (c == '"' || c == '`') return {Kind::name, take_quoted(c, false)};
  if (c == '[' && (dialect_ == Dialect::transact || dialect_ == Dialect::sqlite))
    return {Kind::name, take_quoted(']', false)};
  if (const std::string_view tag = dollar_tag(); !tag.empty()) {
    at_ += tag.size();
    return {Kind::string, take_until(tag)};
  }
  ++at_;
  // `#scratch` and `@rows` are tables in Transact-SQL, `:name` is a variable of psql, `%I` one of format().
  if (!is_word_char(c) && !(contains("#@:%", c) && is_word_char(masked_[at_])))
    return {Kind::symbol, text_.substr(start, 1)};
  while (is_word_char(masked_[at_])) ++at_;
  const bool is_known = !contains(std::string_view(masked_).substr(start, at_ - start), kUnknownByte);
  return {is_known ? Kind::word : Kind::unknown, text_.substr(start, at_ - start)};
}

bool Tokenizer::next(std::vector<Token>& statement) {
  statement.clear();
  while ((at_ = std::min(masked_.find_first_not_of(" \t\r\n", at_), masked_.size())) < masked_.size()) {
    if (skip_comment()) continue;
    const bool on_new_line = starts_line();
    const Token token = take_token(statement.empty());
    if (token.is(";") || (dialect_ == Dialect::transact && on_new_line && token.is("go"))) {
      if (is_followed_by_rows(statement)) take_until("\n\\.");
      if (!statement.empty()) return true;
    } else if (statement.empty() && on_new_line && dialect_ == Dialect::mysql && token.is("delimiter|use|source")) {
      // These need no `;`.
      const std::size_t start = std::exchange(at_, std::min(masked_.find_first_of(";\n", at_), masked_.size()));
      if (!token.is("use")) continue;
      statement = {token, {Token::Kind::name, first_word(text_.substr(start, at_ - start))}};
      return true;
    } else {
      statement.push_back(token);
      if (token.kind == Token::Kind::client_command) return true;
    }
  }
  return !statement.empty();
}

}  // namespace argvet::sql
