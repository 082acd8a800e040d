#include "parse/bash/operators.hpp"

#include <algorithm>
#include <climits>
#include <optional>

#include "base/text.hpp"
#include "parse/bash/words.hpp"

namespace argvet::syntax {
namespace {

struct RedirectSpelling {
  std::string_view text;
  Redirect::Kind kind;
  int descriptor;
};

// Longer operators come before their prefixes.
constexpr RedirectSpelling kRedirectSpellings[] = {
    {"<<<", Redirect::Kind::here_string, 0},  {"<<-", Redirect::Kind::here_document, 0},
    {"<<", Redirect::Kind::here_document, 0}, {"<&", Redirect::Kind::copy_input, 0},
    {"<>", Redirect::Kind::read_write, 0},    {"<", Redirect::Kind::read, 0},
    {">>", Redirect::Kind::append, 1},        {">&", Redirect::Kind::copy_output, 1},
    {">|", Redirect::Kind::write, 1},         {">", Redirect::Kind::write, 1},
    {"&>>", Redirect::Kind::append, 1},       {"&>", Redirect::Kind::write, 1},
};
constexpr std::string_view kControlOperators[] = {"&&", "||", "|&", "|", ";;&", ";;", ";&", ";", "&", "(", ")"};

/// Consumes the `2` of `2>` or the `{name}` of `{name}>`.
std::optional<int> take_descriptor(Reader& in, std::string_view& variable) {
  const std::size_t start = in.at;
  std::optional<int> descriptor;
  if (is_digit(in.peek())) {
    const auto number = parse_integer(in.take_while(is_digit));
    if (number && *number <= INT_MAX) descriptor = static_cast<int>(*number);
  } else if (in.take("{") && is_name(variable = in.take_while(is_name_char)) && in.take("}")) {
    descriptor = Redirect::kNamedDescriptor;
  }
  if (descriptor && (in.peek() == '<' || in.peek() == '>') && !at_word(in)) return descriptor;
  in.at = start;
  return std::nullopt;
}

bool sees_compound_command(Reader& in) {
  const std::size_t start = in.at;
  bool found = in.peek() == '(';
  for (const std::string_view opener : Split("{ if while until for select case [[", ' ')) {
    found = found || take_reserved(in, opener);
  }
  in.at = start;
  return found;
}

/// False if another option comes, for then the program `time` is meant.
bool take_time_options(Reader& in) {
  std::size_t end = in.at;
  in.skip_blanks();
  if (take_reserved(in, "-p")) end = in.at;
  in.skip_blanks();
  if (take_reserved(in, "--")) return true;
  const bool other_option = in.peek() == '-';
  in.at = end;
  return !other_option;
}

}  // namespace

bool may_be_reserved(Reader& reader) {
  const std::size_t start = reader.at;
  const std::string_view word = reader.take_while(is_letter);
  reader.at = start;
  if (word.empty()) return contains("{}[]!", reader.peek());
  static constexpr std::string_view kWords[] = {"if",    "then", "elif", "else",   "fi",     "while",
                                                "until", "for",  "in",   "do",     "done",   "select",
                                                "case",  "esac", "time", "coproc", "repeat", "function"};
  return is_among(word, kWords);
}

bool take_reserved(Reader& reader, std::string_view reserved) {
  const std::size_t start = reader.at;
  if (!reader.take(reserved)) return false;
  const std::size_t end = reader.at;
  const bool whole = !at_word(reader);
  reader.at = whole ? end : start;
  return whole;
}

std::string_view take_prefix(Reader& reader, bool after_pipe) {
  const std::size_t start = reader.at;
  if (take_reserved(reader, "!")) return "!";
  if (take_reserved(reader, "coproc")) return "coproc";
  if (!after_pipe && take_reserved(reader, "time") && take_time_options(reader)) return "time";
  reader.at = start;
  return {};
}

std::string_view take_coprocess_name(Reader& reader) {
  const std::size_t before = reader.at;
  reader.skip_blanks();
  const std::string_view name = sees_compound_command(reader) ? std::string_view() : reader.take_while(is_name_char);
  const std::size_t after = reader.at;
  const bool whole_word = !at_word(reader);
  reader.skip_blanks();
  // Before a simple command, the word is the program.
  const bool is_named = !name.empty() && whole_word && sees_compound_command(reader);
  reader.at = is_named ? after : before;
  return is_named ? name : std::string_view();
}

std::string_view take_control_operator(Reader& reader) {
  // zsh's way to start a job and disown it.
  if (reader.is_zsh() && (reader.take("&!") || reader.take("&|"))) return "&";
  const char first = reader.peek();
  for (const std::string_view spelling : kControlOperators) {
    if (spelling.front() == first && reader.take(spelling)) return spelling;
  }
  reader.fail_unexpected(reader.at);
}

RedirectOperator take_redirect_operator(Reader& reader) {
  const char first = reader.peek();
  if (first != '<' && first != '>' && first != '&' && first != '{' && !is_digit(first)) return {};
  std::string_view variable;
  const std::optional<int> descriptor = take_descriptor(reader, variable);
  if (at_word(reader)) return {};
  const char opener = reader.peek();
  for (const RedirectSpelling& spelling : kRedirectSpellings) {
    if (spelling.text.front() != opener || !reader.take(spelling.text)) continue;
    // In zsh, either character after the operator overrides `noclobber`.
    if (reader.is_zsh() && spelling.descriptor == 1 && spelling.text != ">|" && !reader.take("!")) reader.take("|");
    return {spelling.text,
            reader.arena.keep(Redirect{
                .kind = spelling.kind, .descriptor = descriptor.value_or(spelling.descriptor), .variable = variable})};
  }
  return {};
}

bool is_unary_test(std::string_view word) {
  return word.size() == 2 && word[0] == '-' && contains("abcdefghknoprstuvwxzGLNORS", word[1]);
}

bool is_binary_test(std::string_view word) { return is_one_of(word, "=|==|!=|=~|-eq|-ne|-lt|-le|-gt|-ge|-nt|-ot|-ef"); }

}  // namespace argvet::syntax
