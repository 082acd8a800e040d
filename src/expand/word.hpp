#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/answer.hpp"
#include "base/arena.hpp"
#include "base/span.hpp"
#include "base/text.hpp"

namespace argvet {

struct FindCommand;
struct Word;

/// What can be said of a value that the line does not fix.
struct Unknown {
  enum class Source : std::uint8_t {
    /// The variable `name`, which the line did not set to anything known.
    variable,
    /// Digits: `$$`, `$!`, `$RANDOM`, arithmetic.
    number,
    /// What the invocation `producer` prints.
    output,
    /// A fresh path from `mktemp`.
    temporary,
    /// The home directory of the user `name`, or with no name that on another machine.
    home,
    /// Paths below the folder `word`, as `find` lists them.
    found,
    /// The path of a process substitution, from which `word` can be read.
    pipe,
    /// The contents of the file `word`.
    file,
  };

  Source source = Source::variable;
  bool may_be_empty = true;
  /// The line made sure that it is not empty, as `${name:?}` does.
  bool checked = false;
  /// It stands for `${name:-default}`; the default is walked as well.
  bool has_default = false;
  /// It was expanded outside quotes, so it may become any number of words.
  bool splits = false;
  /// For `found`: the search has tests, so it lists only some of the paths. For a line that `read` splits: its first
  /// field.
  bool filtered = false;
  /// For `found`: it lists only empty files and folders, or only broken links.
  bool holds_nothing = false;
  /// For `variable`, its name. For `found`, the patterns "a|b" of which each base name matches one, if there are any.
  std::string_view name;
  /// An index into `Trace::invocations`, or -1.
  int producer = -1;
  const Word* word = nullptr;
  /// For `found`: the search, if it is find's.
  const FindCommand* find = nullptr;

  bool operator==(const Unknown&) const = default;
};

struct Part {
  enum class Kind : std::uint8_t { literal, pattern, unknown };

  Kind kind = Kind::literal;
  /// The value; for an unknown part, its source text.
  std::string_view text;
  Span span;
  /// Set for an unknown part.
  const Unknown* unknown = nullptr;
};

/// A value after expansion and quote removal: an argument, a variable's value or the text in a pipe.
/// It is a cheap view into an arena.
struct Word {
  /// The text of all parts.
  std::string_view text;
  std::span<const Part> parts;
  Span span;

  /// Whether every part is literal, so that `text` is the value.
  bool known() const { return !has(Part::Kind::pattern) && !has(Part::Kind::unknown); }
  bool has(Part::Kind kind) const {
    for (const Part& part : parts) {
      if (part.kind == kind) return true;
    }
    return false;
  }
  /// Whether it certainly is one of `choices`, written "a|b".
  bool is(std::string_view choices) const { return is_one_of(text, choices) && known(); }
  /// The text before the first part that is not literal.
  std::string_view known_prefix() const;
  /// The unknown that it starts with, or null.
  const Unknown* leading_unknown() const { return parts.empty() ? nullptr : parts.front().unknown; }
  /// The same if it comes from `source`.
  const Unknown* leading_unknown(Unknown::Source source) const {
    const Unknown* first = leading_unknown();
    return first != nullptr && first->source == source ? first : nullptr;
  }

  Answer equals(std::string_view value) const;
  Answer starts_with(std::string_view prefix) const;

  /// A shell pattern that matches every value it may have.
  std::string as_glob() const;
  /// `text` with `filler` for each byte of an unknown part, whose spelling says nothing of its value.
  std::string masked(char filler) const;
};

/// `text` must outlive the word.
inline Word literal_word(Arena& arena, std::string_view text, Span span) {
  return {text, {arena.keep(Part{Part::Kind::literal, text, span}), 1}, span};
}
Word unknown_word(Arena& arena, const Unknown& unknown, std::string_view source_text, Span span);
/// Stands for `$name`, of which nothing is known.
Word unknown_variable(Arena& arena, std::string_view name, Span span);
Word some_number(Arena& arena, std::string_view source_text, Span span);
/// `parts` must outlive the word.
Word word_of(Arena& arena, std::span<const Part> parts, Span span);
/// The bytes of `word.text` from `start`. A part that is not literal keeps its kind even if it is cut.
Word slice(Arena& arena, const Word& word, std::size_t start, std::size_t size = npos);
/// The same for `piece`, a view into `word.text`.
inline Word slice(Arena& arena, const Word& word, std::string_view piece) {
  return slice(arena, word, offset_in(word.text, piece), piece.size());
}
Word join(Arena& arena, std::span<const Word> words, std::string_view separator);
/// Cuts at each of `separators` in literal parts, and leaves out empty pieces.
std::span<const Word> split(Arena& arena, const Word& word, std::string_view separators);
/// Puts `replacement` for each `marker` that lies within a literal part.
Word replace(Arena& arena, const Word& word, std::string_view marker, const Word& replacement);
/// As `echo -e` prints it.
Word with_escapes_decoded(Arena& arena, const Word& word);
/// `word`, with its unknown parts noted as not empty.
Word checked_word(Arena& arena, const Word& word);

Answer is_empty(const Word& word);
/// Whether it is not known how many words it stands for.
bool is_open_ended(const Word& word);
/// Whether it is an unquoted unknown, which leaves no word if it is empty, as in `$SUDO rm`.
bool may_vanish(const Word& word);
/// Whether each unknown part can neither lead elsewhere nor act as syntax: digits, or a fresh name from `mktemp`.
bool has_only_tame_unknowns(const Word& word);
/// Whether the two hold the same value, wherever they were written.
bool same_value(const Word& left, const Word& right);

}  // namespace argvet
