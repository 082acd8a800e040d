#include "expand/expander.hpp"

#include <algorithm>

#include "base/char_set.hpp"
#include "expand/braces.hpp"
#include "expand/zsh.hpp"
#include "parse/parse.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

using syntax::Piece;

/// Whether the text expands to itself.
bool is_plain(const Piece& piece) {
  if (piece.kind != Piece::Kind::text) return false;
  static constexpr CharSet kInert([](char c) { return c != '\0' && !contains("{~*?[(", c); });
  return piece.quoted ? !contains(piece.text, '\0') : kInert.has_all(piece.text);
}

/// If the word looks like an assignment, the piece with its `=`: bash expands the tilde in `of=~/x` even as an
/// argument.
const Piece* piece_with_equals(const syntax::Word& word) {
  // A backslash and a newline end a piece.
  std::string name;
  for (const Piece& piece : word.pieces) {
    if (piece.quoted || piece.kind != Piece::Kind::text) break;
    name += piece.text.substr(0, piece.text.find('='));
    if (!contains(piece.text, '=')) continue;
    if (name.ends_with('+')) name.pop_back();
    return is_name(name) ? &piece : nullptr;
  }
  return nullptr;
}

/// Where in `piece` the value of such a word starts, or npos.
std::size_t start_of_value(const syntax::Word& word, const Piece& piece) {
  const Piece* equals = piece_with_equals(word);
  const std::size_t start = equals->text.find('=') + 1;
  return &piece == equals ? start : &piece == equals + 1 && start == equals->text.size() ? 0 : npos;
}

}  // namespace

void Expander::add_words(const syntax::Word& word, bool is_argument, List<Word>& out) {
  context_.budget.spend_on_text(word.source.size(), word.span);
  if (word.pieces.size() == 1 && is_plain(word.pieces.front())) {
    out.add(literal_word(arena_, word.pieces.front().text, word.pieces.front().span)).span = word.span;
    return;
  }
  const std::span<const syntax::Word> words = after_braces(word);
  const bool is_like_assignment = is_argument && words.data() == &word && contains(word.source, '~') && !in_zsh() &&
                                  piece_with_equals(word) != nullptr;
  const Tilde tilde = is_like_assignment ? Tilde::after_equals : Tilde::at_start;
  const bool may_hold_groups = contains(word.source, '(') && in_zsh();
  List<Word> with_groups(arena_);
  for (const syntax::Word& each : words) {
    Fields fields(arena_, Fields::Mode::arguments, word.span, may_hold_groups ? with_groups : out, in_zsh());
    add_pieces(each, fields, tilde, false);
    fields.end_word();
  }
  for (const Word& each : with_groups) add_as_bash_patterns(arena_, context_.budget, each, out);
}

std::span<const syntax::Word> Expander::after_braces(const syntax::Word& word) {
  if (!may_hold_braces(word)) return {&word, 1};
  if (const auto known = context_.brace_results.find(&word); known != context_.brace_results.end())
    return known->second;
  List<syntax::Word> words(arena_);
  for (const std::string& text : expand_braces(word, context_.budget)) {
    words.add(parse_word(arena_.keep_text(text), word.span, arena_, context_.budget));
  }
  return context_.brace_results[&word] = words.empty() ? std::span(&word, 1) : words.items();
}

Word Expander::single(const syntax::Word& word, Fields::Mode mode, Tilde tilde) {
  context_.budget.spend_on_text(word.source.size(), word.span);
  List<Word> out(arena_);
  Fields fields(arena_, mode, word.span, out, in_zsh());
  add_pieces(word, fields, tilde, false);
  fields.end_word();
  return out.empty() ? Word{{}, {}, word.span} : out.back();
}

void Expander::add_pieces(const syntax::Word& word, Fields& fields, Tilde tilde, bool splits_text) {
  for (const Piece& piece : word.pieces) {
    context_.budget.spend(1, piece.span);
    switch (piece.kind) {
      case Piece::Kind::text:
        if (!piece.quoted && contains(piece.text, '~')) {
          add_with_tildes(word, piece, fields, tilde, splits_text);
        } else {
          add_source_text(piece.text, piece.span, piece.quoted, splits_text, fields);
        }
        break;
      case Piece::Kind::parameter: add_parameter(piece, fields); break;
      case Piece::Kind::arithmetic: {
        const std::string_view value = trim(arithmetic(*piece.expression).text);
        const auto number = parse_integer(value);
        const bool is_written = number && std::to_string(*number) == value;
        add_value(is_written ? literal_word(arena_, value, piece.span)
                             : some_number(arena_, context_.held.shown(piece.text), piece.span),
                  piece, fields);
        break;
      }
      default: add_value(shell_.substitute(piece), piece, fields);
    }
  }
}

void Expander::add_with_tildes(const syntax::Word& word, const Piece& piece, Fields& fields, Tilde tilde, bool splits) {
  const std::string_view text = piece.text;
  const std::size_t value_start = tilde == Tilde::after_equals     ? start_of_value(word, piece)
                                  : &piece == &word.pieces.front() ? 0
                                                                   : npos;
  const auto span_of = [&](std::size_t start, std::size_t end) {
    return piece.span.size() == text.size() ? Span{piece.span.start + start, piece.span.start + end} : piece.span;
  };
  std::size_t added = 0;
  for (std::size_t at = text.find('~'); at != npos; at = text.find('~', at + 1)) {
    if (at != value_start && (tilde == Tilde::at_start || at == 0 || text[at - 1] != ':')) continue;
    const std::size_t end = std::min(text.find_first_of("/:", at), text.size());
    if (end == text.size() && &piece != &word.pieces.back()) break;
    const std::optional<Word> home = home_of(text.substr(at + 1, end - at - 1), span_of(at, end));
    if (!home) continue;
    add_source_text(text.substr(added, at - added), span_of(added, at), false, splits, fields);
    add_value(*home, {Piece::Kind::parameter, true, text.substr(at, end - at), span_of(at, end)}, fields);
    added = end;
  }
  add_source_text(text.substr(added), span_of(added, text.size()), false, splits, fields);
}

std::optional<Word> Expander::home_of(std::string_view user, Span span) {
  const bool is_variable = user.empty() || user == "+" || user == "-";
  const auto is_user_char = [](char c) { return is_name_char(c) || c == '-' || c == '.'; };
  if (!is_variable && !(is_name_start(user.front()) && std::ranges::all_of(user, is_user_char))) return {};
  const std::optional<Value> value = shell_.variable(user == "+" ? "PWD" : user == "-" ? "OLDPWD" : "HOME");
  if (value && !value->empty() && (is_variable || base_name(value->front().text) == user)) return value->front();
  const auto source = user == "-" ? Unknown::Source::variable : Unknown::Source::home;
  return unknown_word(arena_, {.source = source, .may_be_empty = false, .name = user}, "~", span);
}

void Expander::add_source_text(std::string_view text, Span span, bool quoted, bool splits, Fields& fields) {
  for (;;) {
    const std::size_t marker = text.find('\0');
    const std::string_view plain = text.substr(0, marker);
    const bool is_split = splits && !quoted && !shell_.options().has(ShellOption::no_word_split);
    is_split ? add_split(plain, span, fields) : fields.add_text(plain, span, quoted);
    if (marker == npos) return;
    text.remove_prefix(marker);
    if (const Part* held = context_.held.take(text))
      fields.add_part({held->kind, held->text, span, held->unknown}, quoted);
  }
}

void Expander::add_value(const Word& value, const Piece& piece, Fields& fields) {
  context_.budget.spend(value.parts.size() + value.text.size() / 16, piece.span);
  const auto add_literal = [&](std::string_view text) {
    if (piece.quoted) return fields.add_text(text, piece.span, true);
    const bool stays_whole = piece.kind == Piece::Kind::parameter && shell_.options().has(ShellOption::no_word_split);
    stays_whole ? fields.add_split(text, piece.span, "") : add_split(text, piece.span, fields);
  };
  if (value.known()) return add_literal(value.text);
  for (Part part : value.parts) {
    part.span = piece.span;
    if (part.kind == Part::Kind::literal) {
      add_literal(part.text);
      continue;
    }
    if (part.unknown != nullptr && value.parts.size() == 1) part.text = context_.held.shown(piece.text);
    fields.add_part(part, piece.quoted);
  }
}

void Expander::add_split(std::string_view text, Span span, Fields& fields) {
  const bool splits = fields.mode() == Fields::Mode::arguments && !text.empty();
  if (const std::optional<std::string_view> at = splits ? separators() : "") return fields.add_split(text, span, *at);
  if (shell_.may_guess()) return fields.add_split(text, span, kDefaultSeparators);
  fields.add_part(unknown_word(arena_, {.name = "IFS"}, "$IFS", span).parts.front(), false);
}

std::optional<std::string_view> Expander::separators() {
  const std::optional<Value> value = shell_.variable("IFS");
  if (!value || (!value->empty() && !value->front().known())) return std::nullopt;
  return value->empty() ? kDefaultSeparators : value->front().text;
}

Word Expander::unknown(const Piece& piece, const Unknown& what) {
  return unknown_word(arena_, what, context_.held.shown(piece.text), piece.span);
}

}  // namespace argvet
