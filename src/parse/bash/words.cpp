#include "parse/bash/words.hpp"

#include <algorithm>
#include <utility>

#include "base/char_set.hpp"
#include "base/text.hpp"
#include "parse/bash/here_document.hpp"
#include "parse/bash/piece_reader.hpp"

namespace argvet::syntax {
namespace {

/// The offset of the `)` that closes a parenthesis opened before `at`, or npos.
std::size_t find_closing_parenthesis(std::string_view text, std::size_t at) {
  char quote = 0;
  for (std::size_t depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"' || c == '`') {
      quote = c;
    } else if (c == '(') {
      ++depth;
    } else if (c == ')' && depth-- == 0) {
      return at;
    }
  }
  return npos;
}

/// Consumes a word without quotes, expansions or groups, as most are. Any other is left to a PieceReader.
bool take_bare_word(Reader& in) {
  static constexpr CharSet kBare([](char c) { return !is_metacharacter(c) && !contains("\\'\"$`", c); });
  const std::size_t end = kBare.end_of_run(in.text, in.at);
  if (end == in.at || (end < in.text.size() && !contains(" \t\n;&|)", in.text[end]))) return false;
  in.budget.spend(1, in.span(in.at, end));
  in.at = end;
  return true;
}

Word read_element(Reader& in);

/// With `in` just after `(`.
std::span<const Word> read_elements(Reader& in) {
  const std::size_t opener = in.at - 1;
  List<Word> elements(in.arena);
  for (in.skip_blanks(); !in.take(")"); in.skip_blanks()) {
    if (in.done()) in.fail_unclosed("(", opener);
    if (in.take("\n")) {
      read_pending_bodies(in, false);
    } else if (at_word(in)) {
      elements.add(read_element(in));
    } else {
      in.fail_unexpected(in.at);
    }
  }
  return elements.take();
}

/// With `in` after the name, which `word` holds: reads an index if there is one, and the rest of the word.
Word read_after_name(Reader& in, PieceReader& word, std::string_view name) {
  Assignment assignment{name};
  if (in.peek() == '[') {
    const std::size_t bracket = in.at;
    assignment.index = read_index(in);
    const std::size_t after = std::exchange(in.at, bracket + 1);
    word.add_text(bracket, false);
    word.add_pieces(assignment.index->pieces);
    in.at = after;
    word.add_text(after - 1, false);
  }
  assignment.appends = in.sees("+=");
  if (!assignment.appends && in.peek() != '=') {
    word.read_unquoted(is_metacharacter, true);
    return word.finish();
  }
  for (const char c : std::string_view(assignment.appends ? "+=" : "=")) {
    in.take({&c, 1});
    word.add_text(in.at - 1, false);
  }
  assignment.is_array = !name.empty() && in.take("(");
  if (assignment.is_array) assignment.elements = read_elements(in);
  assignment.value = read_word(in);
  word.add_pieces(assignment.value.pieces);
  Word whole = word.finish();
  const auto start = static_cast<std::size_t>(whole.source.data() - in.text.data());
  return {in.text_from(start), in.span_from(start), whole.pieces, in.arena.keep(assignment)};
}

Word read_element(Reader& in) {
  if (in.peek() != '[') return read_word(in);
  PieceReader word(in);
  return read_after_name(in, word, {});
}

/// Whether what follows a name, without being read, looks like `[index]=` within one word.
bool sees_index_and_equals(const Reader& in) {
  const std::size_t end = in.text.find_first_of("] \t\n;&|", in.at);
  return end != npos && in.text[end] == ']' &&
         (in.text.substr(end + 1, 1) == "=" || in.text.substr(end + 1, 2) == "+=");
}

}  // namespace

Word word_from(Reader& reader, std::size_t start) {
  const Piece piece{Piece::Kind::text, false, reader.text_from(start), reader.span_from(start)};
  return {piece.text, piece.span, {reader.arena.keep(piece), 1}};
}

bool at_word(Reader& reader) {
  if (reader.done()) return false;
  const char c = reader.text[reader.at];
  return !is_metacharacter(c) || (c == '<' && reader.sees("<(")) || (c == '>' && reader.sees(">("));
}

Word read_word(Reader& reader, Context context) {
  if (const std::size_t start = reader.at; context == Context::command && take_bare_word(reader))
    return word_from(reader, start);
  PieceReader word(reader);
  switch (context) {
    case Context::command: word.read_unquoted(is_metacharacter, true); break;
    case Context::whole_text: word.read_unquoted([](char) { return false; }, false); break;
    case Context::document: word.read_quoted(0); break;
    case Context::regex:
      do {
        if (reader.peek() == '(') word.read_balanced('(', ')');
        word.read_unquoted([](char c) { return c != '|' && is_metacharacter(c); }, false);
      } while (reader.peek() == '(');
  }
  return word.finish();
}

Word read_assignment_or_word(Reader& reader, bool before_command) {
  if (!is_name_start(reader.peek())) return read_word(reader);
  const std::size_t start = reader.at;
  const std::string_view name = reader.take_while(is_name_char);
  const bool assigns = reader.peek() == '[' ? before_command || sees_index_and_equals(reader)
                                            : reader.peek() == '=' || reader.sees("+=");
  reader.at = start;
  if (!assigns) return read_word(reader);
  PieceReader word(reader);
  for (std::size_t count = 0; count < name.size(); ++count) {
    reader.skip_continuations();
    ++reader.at;
    word.add_text(reader.at - 1, false);
  }
  return read_after_name(reader, word, name);
}

std::optional<Word> read_arithmetic(Reader& reader) {
  const std::size_t start = reader.at;
  const Budget::Level level(reader.budget, reader.span(start - 1, start));
  const std::size_t end = find_closing_parenthesis(reader.text, start);
  reader.budget.spend_on_text(std::min(end, reader.text.size()) - start, reader.span(start - 1, start));
  if (end == npos) return std::nullopt;
  reader.at = end;
  if (!reader.take("))")) {
    reader.at = start;
    return std::nullopt;
  }
  Reader inside = reader.part(start, end);
  return read_word(inside, Context::document);
}

std::string_view bare_text(const Word& word, Arena& arena) {
  for (const Piece& piece : word.pieces) {
    if (piece.quoted || piece.kind != Piece::Kind::text) return {};
  }
  if (word.pieces.size() == 1) return word.pieces.front().text;
  std::string joined;
  for (const Piece& piece : word.pieces) joined += piece.text;
  return arena.keep_text(joined);
}

}  // namespace argvet::syntax
