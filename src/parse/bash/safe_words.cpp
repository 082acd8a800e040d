#include "parse/bash/safe_words.hpp"

#include <algorithm>

#include "base/char_set.hpp"
#include "base/text.hpp"

namespace argvet::syntax {
namespace {

constexpr CharSet kPlain([](char c) { return is_name_char(c) || contains("-./:,+@%^~*?=!", c); });
constexpr CharSet kPlainInString([](char c) { return !contains("\"`\r$\\", c); });

std::size_t end_of_name(std::string_view word, std::size_t at) {
  while (at < word.size() && is_name_char(word[at])) ++at;
  return at;
}

/// With `at` on a `$`: the end of `$name`, `${name}` or `$?`; else npos.
std::size_t end_of_plain_parameter(std::string_view word, std::size_t at) {
  if (++at == word.size()) return npos;
  if (contains("?@*", word[at])) return at + 1;
  const bool braced = word[at] == '{';
  const std::size_t start = braced ? at + 1 : at;
  const std::size_t end = end_of_name(word, start);
  if (end == start || word[start] == '_') return npos;
  return !braced ? end : word.substr(end).starts_with('}') ? end + 1 : npos;
}

std::size_t end_of_plain_string(std::string_view word, std::size_t at) {
  for (++at; (at = kPlainInString.end_of_run(word, at)) < word.size();) {
    const char c = word[at];
    if (c == '"') return at + 1;
    if (c == '`' || c == '\r') break;
    at = c == '$' ? end_of_plain_parameter(word, at) : at + 2;
  }
  return npos;
}

bool is_grammar_keyword(std::string_view word) {
  static constexpr std::string_view kKeywords[] = {"if",    "then", "elif", "else", "fi",   "for",  "select",   "while",
                                                   "until", "in",   "do",   "done", "case", "esac", "function", "!"};
  return is_among(word, kKeywords);
}

}  // namespace

bool is_safe_argument(std::string_view word) {
  // The scanner loses a lone `-` before a descriptor, and takes `==` and `=~` for operators.
  static constexpr std::string_view kMisread[] = {"esac", "-"};
  if (is_among(word, kMisread) || (word.size() > 1 && word[0] == '=' && contains("=~", word[1]))) return false;
  std::size_t at = kPlain.end_of_run(word);
  if (at == word.size()) return true;
  // It marks an unknown part of a nested script, and ends a string for the grammar.
  if (contains(word, '\0')) return false;
  bool has_escape = false;
  bool has_parts = false;
  for (; at < word.size(); at = kPlain.end_of_run(word, at)) {
    const char c = word[at];
    // A quote ends the grammar's token, which may then be a keyword.
    if (!has_parts && at > 0 && (is_grammar_keyword(word.substr(0, at)) || names_declaration(word.substr(0, at))))
      return false;
    if (c == '\\' && at + 1 < word.size() && word[at + 1] > ' ' && word[at + 1] <= '~') {
      has_escape = true;
      at += 2;
    } else if (c == '\'') {
      has_parts = true;
      at = std::min(word.find('\'', at + 1), word.size()) + 1;
    } else {
      // After another part, the grammar cuts an unquoted `$name` in two.
      const bool is_parameter = c == '$' && (at == 0 || word.substr(at).starts_with("${"));
      has_parts = true;
      at = c == '"' ? end_of_plain_string(word, at) : is_parameter ? end_of_plain_parameter(word, at) : npos;
    }
  }
  return at == word.size() && !(has_escape && has_parts);
}

bool is_safe_command_name(std::string_view word) {
  static constexpr CharSet kSpecialNames([](char c) { return contains("*@?-", c); });
  const std::size_t end = end_of_name(word, kSpecialNames.end_of_run(word));
  const bool looks_assigned = end > 0 && end < word.size() && contains("=:%@?+", word[end]);
  return !looks_assigned && !is_grammar_keyword(word) && is_safe_argument(word);
}

bool is_safe_name(std::string_view word) {
  return is_name_start(word.front()) && std::ranges::all_of(word, [](char c) { return is_name_char(c) || c == '-'; }) &&
         !is_grammar_keyword(word) && !names_declaration(word);
}

bool is_safe_pattern(std::string_view word) {
  if (word == "*" || is_digits(word) || (is_name(word) && !is_grammar_keyword(word))) return true;
  return contains("\"'", word.front()) && word.find(word.front(), 1) == word.size() - 1 && is_safe_argument(word);
}

bool names_declaration(std::string_view word) {
  static constexpr std::string_view kNames[] = {"export",   "local", "declare", "typeset",
                                                "readonly", "unset", "unsetenv"};
  return is_among(word, kNames);
}

}  // namespace argvet::syntax
