#include "parse/bash/piece_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/char_set.hpp"
#include "base/text.hpp"
#include "parse/bash/script.hpp"
#include "parse/bash/words.hpp"
#include "parse/bash/zsh.hpp"
#include "parse/escapes.hpp"

namespace argvet::syntax {
namespace {

constexpr bool starts_special(char c) {
  return c == '\\' || c == '\'' || c == '"' || c == '$' || c == '`' || c == '<' || c == '>';
}

constexpr bool is_special_parameter(char c) { return is_digit(c) || (c != '\0' && contains("@*#?-$!", c)); }

/// The offset of the first `closer` from `at` that no backslash escapes.
std::size_t find_unescaped(std::string_view text, std::size_t at, char closer) {
  while (at < text.size() && text[at] != closer) at += text[at] == '\\' ? 2 : 1;
  return at < text.size() ? at : npos;
}

/// zsh needs no braces for `$#name`, `$name[1]` or `$name:h`.
void read_zsh_suffixes(Reader& in, Parameter& parameter) {
  const auto next = [&] { return in.at < in.text.size() ? in.text[in.at] : '\0'; };
  if (parameter.name == "#" && is_name_start(next())) parameter = {in.take_while(is_name_char), '#'};
  if (next() == '[' && is_name(parameter.name)) parameter.index = read_index(in);
  read_zsh_modifiers(in, parameter, false);
}

}  // namespace

Piece& PieceReader::add(Piece::Kind kind, std::size_t start, bool quoted) {
  const Span span = in_.span_from(start);
  in_.budget.spend(1, span);
  end_ = in_.at;
  return pieces_.add({kind, quoted, in_.text_from(start), span});
}

void PieceReader::add_text(std::size_t start, bool quoted) {
  const bool continues = !pieces_.empty() && pieces_.back().kind == Piece::Kind::text &&
                         pieces_.back().quoted == quoted &&
                         pieces_.back().text.data() + pieces_.back().text.size() == in_.text.data() + start;
  if (!continues) {
    add(Piece::Kind::text, start, quoted);
    return;
  }
  start -= pieces_.back().text.size();
  pieces_.back().text = in_.text_from(start);
  pieces_.back().span = in_.span_from(start);
  end_ = in_.at;
}

Word PieceReader::finish() {
  const std::size_t end = std::max(start_, end_);
  return {in_.text.substr(start_, end - start_), in_.span(start_, end), pieces_.take()};
}

void PieceReader::read_unquoted(bool (*ends)(char), bool with_pattern_groups) {
  while (!in_.done()) {
    const std::size_t start = in_.at;
    const char c = in_.text[start];
    if (starts_special(c) && read_special()) continue;
    if (with_pattern_groups && in_.is_zsh() && read_zsh_group()) continue;
    if (c == '(' && with_pattern_groups && !pieces_.empty() && pieces_.back().kind == Piece::Kind::text &&
        !pieces_.back().quoted && contains("?*+@!", pieces_.back().text.back()) && !in_.sees("()")) {
      read_balanced('(', ')');
      continue;
    }
    if (ends(c)) return;
    do {
      ++in_.at;
    } while (in_.at < in_.text.size() && !starts_special(in_.text[in_.at]) && !ends(in_.text[in_.at]));
    add_text(start, false);
  }
}

bool PieceReader::read_zsh_group() {
  const std::size_t start = in_.at;
  if (pieces_.empty() && in_.take("=(")) {
    read_substitution(Piece::Kind::process_input, start, false);
    return true;
  }
  if (!at_zsh_pattern_group(in_)) return false;
  read_balanced('(', ')');
  refuse_code_in_qualifier(in_, start);
  return true;
}

void PieceReader::read_balanced(char open, char close) {
  const std::size_t opener = in_.at;
  std::size_t depth = 0;
  do {
    if (in_.done()) in_.fail_unclosed({&open, 1}, opener);
    if (read_special()) continue;
    const char c = in_.text[in_.at++];
    depth = c == open ? depth + 1 : c == close ? depth - 1 : depth;
    add_text(in_.at - 1, false);
  } while (depth > 0);
}

bool PieceReader::read_special() {
  const std::size_t start = in_.at;
  switch (in_.text[start]) {
    case '\'': read_single_quotes(); return true;
    case '"': read_double_quotes(); return true;
    case '$': read_dollar(false); return true;
    case '`': read_backticks(false, false); return true;
    case '\\':
      in_.at = std::min(start + 2, in_.text.size());
      add_text(in_.at - 1, true);
      return true;
    default: break;
  }
  const bool is_input = in_.take("<(");
  if (!is_input && !in_.take(">(")) return false;
  read_substitution(is_input ? Piece::Kind::process_input : Piece::Kind::process_output, start, false);
  return true;
}

void PieceReader::read_single_quotes() {
  const std::size_t start = in_.at;
  in_.at = in_.text.find('\'', start + 1);
  if (in_.at == npos) in_.fail_unclosed("'", start);
  add(Piece::Kind::text, start + 1, true);
  end_ = ++in_.at;
}

void PieceReader::read_double_quotes() {
  const std::size_t start = in_.at++;
  if (in_.peek() == '"') add(Piece::Kind::text, in_.at, true);
  read_quoted('"');
  if (in_.done()) in_.fail_unclosed("\"", start);
  end_ = ++in_.at;
}

void PieceReader::read_quoted(char closer) {
  // In `"${name:-…}"` quotes nest, and single quotes stay in the value.
  const bool in_braces = closer == '}';
  static constexpr CharSet kAlwaysPlain([](char c) { return !contains("\\$`\"'}]", c); });
  const auto is_plain = [&](char c) {
    return c != '\\' && c != '$' && c != '`' && (closer == 0 || c != closer) && !(in_braces && (c == '"' || c == '\''));
  };
  while (!in_.done() && (closer == 0 || in_.text[in_.at] != closer)) {
    const std::size_t start = in_.at;
    const char c = in_.text[start];
    if (is_plain(c)) {
      do {
        in_.at = kAlwaysPlain.end_of_run(in_.text, in_.at + 1);
      } while (in_.at < in_.text.size() && is_plain(in_.text[in_.at]));
      add_text(start, true);
    } else if (c == '\\') {
      in_.at = std::min(start + 2, in_.text.size());
      const char next = in_.text[in_.at - 1];
      const bool escapes = contains("$`\\", next) || (closer != 0 && (next == closer || next == '"'));
      add_text(escapes ? in_.at - 1 : start, true);
    } else if (c == '$') {
      read_dollar(true);
    } else if (c == '`') {
      read_backticks(true, closer == '"');
    } else if (c == '"') {
      read_double_quotes();
    } else {
      read_single_quotes_as_text();
    }
  }
}

void PieceReader::read_single_quotes_as_text() {
  const std::size_t end = in_.text.find('\'', in_.at + 1);
  if (end == npos) in_.fail_unclosed("'", in_.at);
  Reader inside = in_.part(in_.at, end + 1);
  add_pieces(read_word(inside, Context::document).pieces);
  end_ = in_.at = end + 1;
}

void PieceReader::read_ansi_c(std::size_t start) {
  const std::size_t first = in_.at;
  const std::size_t end = find_unescaped(in_.text, first, '\'');
  if (end == npos) in_.fail_unclosed("$'", start);
  in_.at = end;
  Piece& piece = add(Piece::Kind::text, first, true);
  piece.text = in_.arena.keep_text(decode_ansi_c(piece.text));
  end_ = ++in_.at;
}

void PieceReader::read_dollar(bool quoted) {
  const std::size_t start = in_.at++;
  const char c = in_.peek();
  if (in_.is_zsh()) refuse_zsh_flag(in_, start);
  if (is_name_start(c) || is_special_parameter(c)) {
    Parameter parameter{is_name_start(c) ? in_.take_while(is_name_char) : in_.text.substr(in_.at++, 1)};
    if (in_.is_zsh()) read_zsh_suffixes(in_, parameter);
    add(Piece::Kind::parameter, start, quoted).parameter = in_.arena.keep(parameter);
  } else if (in_.take("{")) {
    const Parameter* parameter = read_braced_parameter(in_, start, quoted);
    add(Piece::Kind::parameter, start, quoted).parameter = parameter;
  } else if (in_.take("(")) {
    const std::size_t inside = in_.at;
    if (const auto expression = in_.take("(") ? read_arithmetic(in_) : std::nullopt) {
      add(Piece::Kind::arithmetic, start, quoted).expression = in_.arena.keep(*expression);
      return;
    }
    in_.at = inside;
    read_substitution(Piece::Kind::command, start, quoted);
  } else if (c == '[') {
    const Word* expression = read_index(in_);
    add(Piece::Kind::arithmetic, start, quoted).expression = expression;
  } else if (!quoted && in_.take("'")) {
    read_ansi_c(start);
  } else if (quoted || c != '"') {
    in_.at = start + 1;
    add_text(start, quoted);
  }
}

void PieceReader::read_substitution(Piece::Kind kind, std::size_t start, bool quoted) {
  const std::size_t inside = in_.at;
  const Node& script = read_script(in_, Until::closing_parenthesis);
  if (!in_.take(")")) in_.fail_unclosed(in_.text.substr(start, inside - start), start);
  in_.note(kind == Piece::Kind::command ? "command_substitution" : "process_substitution", start, in_.at);
  add(kind, start, quoted).script = &script;
}

void PieceReader::read_backticks(bool quoted, bool in_double_quotes) {
  const std::size_t start = in_.at;
  const std::size_t end = find_unescaped(in_.text, start + 1, '`');
  if (end == npos) in_.fail_unclosed("`", start);
  Excerpt unescaped(in_);
  std::size_t from = start + 1;
  for (std::size_t at = from; at < end; ++at) {
    if (in_.text[at] != '\\') continue;
    const char next = in_.text[++at];
    if (!contains("$`\\\n", next) && !(in_double_quotes && next == '"')) continue;
    unescaped.add(from, at - 1);
    from = next == '\n' ? at + 1 : at;
  }
  unescaped.add(from, end);
  Reader inside = unescaped.reader();
  inside.options.recovers = false;
  const Node& script = read_script(inside, Until::end_of_text);
  in_.at = end + 1;
  in_.note("command_substitution", start, in_.at);
  add(Piece::Kind::command, start, quoted).script = &script;
}

}  // namespace argvet::syntax
