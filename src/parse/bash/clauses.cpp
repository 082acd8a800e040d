#include "parse/bash/clauses.hpp"

#include <algorithm>
#include <climits>

#include "base/text.hpp"
#include "parse/bash/here_document.hpp"
#include "parse/bash/words.hpp"

namespace argvet::syntax {
namespace {

struct RedirectOperator {
  std::string_view text;
  Redirect::Kind kind;
  int descriptor;
};

// Longer operators come before their prefixes.
constexpr RedirectOperator kRedirectOperators[] = {
    {"<<<", Redirect::Kind::here_string, 0},  {"<<-", Redirect::Kind::here_document, 0},
    {"<<", Redirect::Kind::here_document, 0}, {"<&", Redirect::Kind::copy_input, 0},
    {"<>", Redirect::Kind::read_write, 0},    {"<", Redirect::Kind::read, 0},
    {">>", Redirect::Kind::append, 1},        {">&", Redirect::Kind::copy_output, 1},
    {">|", Redirect::Kind::write, 1},         {">", Redirect::Kind::write, 1},
    {"&>>", Redirect::Kind::append, 1},       {"&>", Redirect::Kind::write, 1},
};

/// Consumes the `2` of `2>` or the `{name}` of `{name}>`.
std::optional<int> take_descriptor(Reader& in) {
  const std::size_t start = in.at;
  std::optional<int> descriptor;
  if (is_digit(in.peek())) {
    const auto number = parse_integer(in.take_while(is_digit));
    if (number && *number <= INT_MAX) descriptor = static_cast<int>(*number);
  } else if (in.take("{") && is_name(in.take_while(is_name_char)) && in.take("}")) {
    descriptor = Redirect::kNamedDescriptor;
  }
  if (descriptor && (in.peek() == '<' || in.peek() == '>') && !at_word(in)) return descriptor;
  in.at = start;
  return std::nullopt;
}

/// What was just consumed, from `start`, as a word.
Word word_from(Reader& in, std::size_t start) {
  const Piece piece{Piece::Kind::text, false, in.text_from(start), in.span_from(start)};
  return {piece.text, piece.span, {in.arena.keep(piece), 1}};
}

}  // namespace

void skip_lines(Reader& reader, bool in_substitution) {
  for (reader.skip_blanks(); reader.take("\n"); reader.skip_blanks()) read_pending_bodies(reader, in_substitution);
}

bool take_reserved(Reader& reader, std::string_view reserved) {
  const std::size_t start = reader.at;
  if (!reader.take(reserved)) return false;
  const std::size_t end = reader.at;
  const bool whole = !at_word(reader);
  reader.at = whole ? end : start;
  return whole;
}

Word require_word(Reader& reader) {
  reader.skip_blanks();
  if (!at_word(reader)) reader.fail_unexpected(reader.at);
  return read_word(reader);
}

const Redirect* read_redirect(Reader& reader) {
  const char first = reader.peek();
  if (first != '<' && first != '>' && first != '&' && first != '{' && !is_digit(first)) return nullptr;
  const std::size_t start = reader.at;
  const std::optional<int> descriptor = take_descriptor(reader);
  if (at_word(reader)) return nullptr;
  for (const RedirectOperator& spelling : kRedirectOperators) {
    if (!reader.take(spelling.text)) continue;
    Redirect* redirect = reader.arena.keep(Redirect{spelling.kind, descriptor.value_or(spelling.descriptor)});
    while (reader.peek() == ' ' || reader.peek() == '\t') ++reader.at;
    const bool closes = spelling.text.ends_with('&') && reader.take("-");
    redirect->target = closes ? word_from(reader, reader.at - 1) : require_word(reader);
    redirect->span = reader.span_from(start);
    if (spelling.kind == Redirect::Kind::here_document) expect_body(reader, *redirect, spelling.text == "<<-");
    return redirect;
  }
  return nullptr;
}

Node read_test(Reader& reader, std::size_t start, bool in_substitution) {
  List<Word> words(reader.arena);
  for (skip_lines(reader, in_substitution); !take_reserved(reader, "]]"); skip_lines(reader, in_substitution)) {
    if (reader.done()) reader.fail_unclosed("[[", start);
    const std::size_t at = reader.at;
    if (!words.empty() && words.back().source == "=~" && (at_word(reader) || contains("(|", reader.peek()))) {
      words.add(read_word(reader, Context::regex));
    } else if (reader.take("!(")) {
      // After `==` it opens a pattern; elsewhere it negates a group.
      reader.at = at;
      const bool is_pattern = !words.empty() && is_one_of(words.back().source, "==|=|!=");
      words.add(is_pattern || !reader.take("!") ? read_word(reader) : word_from(reader, at));
    } else if (at_word(reader)) {
      words.add(read_word(reader));
    } else if (reader.take("&&") || reader.take("||") || reader.take("(") || reader.take(")") || reader.take("<") ||
               reader.take(">")) {
      words.add(word_from(reader, at));
    } else {
      reader.fail_unexpected(at);
    }
  }
  if (words.empty()) reader.fail_unexpected(reader.at - 2);
  return {.kind = Node::Kind::test, .span = reader.span_from(start), .words = words.take()};
}

Node read_for_header(Reader& reader, bool in_substitution) {
  Node header{.kind = Node::Kind::for_arguments};
  List<Word> words(reader.arena);
  reader.skip_blanks();
  if (const std::size_t start = reader.at; reader.take("((")) {
    const std::optional<Word> expressions = read_arithmetic(reader);
    if (!expressions) reader.fail_unclosed("((", start);
    header.kind = Node::Kind::for_arithmetic;
    words.add(*expressions);
    reader.skip_blanks();
  } else {
    header.name = bare_text(require_word(reader), reader.arena);
    skip_lines(reader, in_substitution);
    if (take_reserved(reader, "in")) {
      header.kind = Node::Kind::for_in;
      for (reader.skip_blanks(); at_word(reader); reader.skip_blanks()) words.add(read_word(reader));
    }
  }
  if (!reader.sees(";;")) reader.take(";");
  skip_lines(reader, in_substitution);
  header.words = words.take();
  return header;
}

}  // namespace argvet::syntax
