#include <algorithm>

#include "base/text.hpp"
#include "parse/bash/piece_reader.hpp"
#include "parse/bash/words.hpp"
#include "parse/bash/zsh.hpp"

namespace argvet::syntax {
namespace {

std::string_view take_parameter_name(Reader& in) {
  const char c = in.peek();
  if (is_digit(c)) return in.take_while(is_digit);
  if (is_name_start(c)) return in.take_while(is_name_char);
  const bool is_expansion = in.sees("$(") || in.sees("${") || in.sees("$'") || in.sees("$[");
  return c != '\0' && contains("@*#?-$!", c) && !is_expansion ? in.text.substr(in.at++, 1) : std::string_view{};
}

std::string_view take_operation(Reader& in) {
  for (const std::string_view operation : Split(":- := :? :+ : - = ? + ## # %% % // /# /% / ^^ ^ ,, , @", ' ')) {
    if (in.take(operation)) return operation;
  }
  return {};
}

const Word* read_operand(Reader& in, bool (*ends)(char)) {
  PieceReader pieces(in);
  pieces.read_unquoted(ends, false);
  return in.arena.keep(pieces.finish());
}

/// In arithmetic, single quotes do not keep a substitution from running.
const Word* as_arithmetic(Reader& in, const Word& word, std::size_t start, std::size_t end) {
  const bool hides_substitution = std::any_of(word.pieces.begin(), word.pieces.end(), [](const Piece& piece) {
    return piece.kind == Piece::Kind::text && (contains(piece.text, "$(") || contains(piece.text, '`'));
  });
  if (!hides_substitution) return in.arena.keep(word);
  Reader inside = in.part(start, end);
  return in.arena.keep(read_word(inside, Context::document));
}

const Word* read_number(Reader& in, bool (*ends)(char)) {
  const std::size_t start = in.at;
  const Word* word = read_operand(in, ends);
  return as_arithmetic(in, *word, start, in.at);
}

void read_operands(Reader& in, Parameter& parameter, bool quoted) {
  const auto at_brace = [](char c) { return c == '}'; };
  const std::string_view operation = parameter.operation;
  if (operation == ":") {
    parameter.operand = read_number(in, [](char c) { return c == '}' || c == ':'; });
    if (in.take(":")) parameter.second = read_number(in, at_brace);
  } else if (operation.starts_with('/')) {
    PieceReader pattern(in);
    if (operation == "//" && in.take("/")) pattern.add_text(in.at - 1, false);
    pattern.read_unquoted([](char c) { return c == '}' || c == '/'; }, false);
    parameter.operand = in.arena.keep(pattern.finish());
    if (in.take("/")) parameter.second = read_operand(in, at_brace);
  } else if (quoted && (operation.empty() || contains("-=?+", operation.back()))) {
    PieceReader value(in);
    value.read_quoted('}');
    parameter.operand = in.arena.keep(value.finish());
  } else {
    parameter.operand = read_operand(in, at_brace);
  }
}

}  // namespace

const Word* read_index(Reader& reader) {
  const Budget::Level level(reader.budget, reader.span(reader.at, reader.at + 1));
  const std::size_t start = reader.at;
  PieceReader bracketed(reader);
  bracketed.read_balanced('[', ']');
  Word index = bracketed.finish();
  const std::span<Piece> pieces = reader.arena.keep_all(index.pieces);
  pieces.front().text.remove_prefix(1);
  pieces.back().text.remove_suffix(1);
  index = {index.source.substr(1, index.source.size() - 2), reader.span(start + 1, reader.at - 1), pieces};
  return as_arithmetic(reader, index, start + 1, reader.at - 1);
}

const Parameter* read_braced_parameter(Reader& reader, std::size_t start, bool quoted) {
  const Budget::Level level(reader.budget, reader.span_from(start));
  Parameter parameter;
  parameter.name = take_parameter_name(reader);
  if (parameter.name == "#" || parameter.name == "!") {
    // `${#name}` and `${!name}`, as against `${#}` and `${#:-0}`.
    const std::size_t after_prefix = reader.at;
    const std::string_view name = take_parameter_name(reader);
    if (!name.empty() && (is_name_char(name.front()) || reader.peek() == '}')) {
      parameter.prefix = parameter.name.front();
      parameter.name = name;
    } else {
      reader.at = after_prefix;
    }
  }
  // An index that is not closed within the braces is only a bad substitution.
  if (is_name(parameter.name) && reader.peek() == '[') {
    const std::size_t close = reader.text.find_first_of("]}$", reader.at);
    if (close != npos && reader.text[close] != '}') parameter.index = read_index(reader);
  }
  // Half-written, it would swallow all up to some later brace.
  if (reader.options.recovers && reader.peek() == '\n') reader.fail_unclosed("${", start);
  if (reader.peek() != '}' && !(reader.is_zsh() && read_zsh_modifiers(reader, parameter, true))) {
    parameter.operation = take_operation(reader);
    if (reader.is_zsh() && (parameter.name.empty() || parameter.operation.empty()))
      refuse_zsh_syntax(reader, start, reader.at + 1);
    if (parameter.operation.empty()) parameter.name = {};
    read_operands(reader, parameter, quoted);
  }
  if (!reader.take("}")) reader.fail_unclosed("${", start);
  return reader.arena.keep(parameter);
}

}  // namespace argvet::syntax
