#include "parse/bash/zsh.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "parse/bash/operators.hpp"

namespace argvet::syntax {

void refuse_zsh_syntax(const Reader& reader, std::size_t start, std::size_t end) {
  end = std::min(end, reader.text.size());
  throw Unreadable(Unreadable::kUnparsable,
                   concat({"Unexpected `", shortened(reader.text.substr(start, end - start), 40), "`"}),
                   reader.span(start, end));
}

bool at_zsh_pattern_group(Reader& reader) {
  if (reader.peek() != '(') return false;
  const std::size_t next = reader.text.find_first_not_of(" \t", reader.at + 1);
  return next != npos && reader.text[next] != ')';
}

void refuse_code_in_qualifier(const Reader& reader, std::size_t start) {
  const std::string_view group = reader.text_from(start);
  const std::string_view unquoted = group.substr(0, group.find_first_of("'\"\\"));
  // With a `|` it is a pattern.
  if (contains(unquoted, '|')) return;
  for (std::size_t at = 1; at + 2 < group.size(); ++at) {
    if (group[at] == 'e' || (group[at] == '+' && is_name_start(group[at + 1]))) {
      // The code after `e` stands between two delimiters.
      const bool is_closed = contains("[{<('\"", group[at + 1]) || group.find(group[at + 1], at + 2) != npos;
      if (group[at] == '+' || is_closed) refuse_zsh_syntax(reader, start, reader.at);
    }
  }
}

void refuse_zsh_token(Reader& reader, bool at_command) {
  const std::size_t start = reader.at;
  if (at_command && take_reserved(reader, "foreach")) refuse_zsh_syntax(reader, start, reader.at);
  if (!reader.take("<")) return;
  reader.take_while(is_digit);
  const bool has_dash = reader.take("-");
  reader.take_while(is_digit);
  if (has_dash && reader.take(">")) refuse_zsh_syntax(reader, start, reader.at);
  reader.at = start;
}

void refuse_zsh_flag(Reader& reader, std::size_t start) {
  const std::string_view rest = reader.text.substr(reader.at);
  if (rest.size() > 1 && contains("=~^+", rest[0]) && is_name_start(rest[1]))
    refuse_zsh_syntax(reader, start, reader.at + 2);
}

bool read_zsh_modifiers(Reader& reader, Parameter& parameter, bool braced) {
  const std::size_t start = reader.at;
  std::string letters;
  for (std::string_view rest; (rest = reader.text.substr(reader.at)).size() > 1 && rest[0] == ':'; reader.at += 2) {
    if (!contains("htreluaAPqQ", rest[1])) {
      const bool is_other = braced ? is_letter(rest[1]) || contains("#|*^&/", rest[1])
                                   : contains("sc", rest[1]) || rest.starts_with(":gs");
      if (is_other) refuse_zsh_syntax(reader, reader.at, reader.at + 2);
      break;
    }
    letters += rest[1];
  }
  if (letters.empty()) return false;
  if (braced && reader.peek() != '}') refuse_zsh_syntax(reader, start, reader.at + 1);
  const Piece piece{Piece::Kind::text, false, reader.arena.keep_text(letters), reader.span_from(start)};
  parameter.operation = Parameter::kModifiers;
  parameter.operand = reader.arena.keep(Word{reader.text_from(start), piece.span, {reader.arena.keep(piece), 1}});
  return true;
}

}  // namespace argvet::syntax
