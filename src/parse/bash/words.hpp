#pragma once

#include <optional>
#include <string_view>

#include "parse/bash/reader.hpp"

// Words: quotes, escapes and the extent of every expansion.
namespace argvet::syntax {

/// Where a word stands, which decides what ends it and what quotes mean in it.
enum class Context {
  /// Up to a metacharacter.
  command,
  /// The right side of `=~`, where `|` and parentheses belong to the word.
  regex,
  /// As in a command, but nothing ends it.
  whole_text,
  /// The body of a here-document, or arithmetic: only expansions and backslashes count.
  document,
};

/// Reads nothing, and gives a word without pieces, at a metacharacter.
Word read_word(Reader& reader, Context context = Context::command);

/// Reads `name=value`, `name[index]+=value` or `name=(…)`, or else an ordinary word. Only `before_command` may blanks
/// stand in the index.
Word read_assignment_or_word(Reader& reader, bool before_command);

/// With `reader` just after `((`: reads the expression and its `))`. Reads nothing if the parentheses turn out to open
/// two subshells.
std::optional<Word> read_arithmetic(Reader& reader);

/// What was just consumed, from `start`, as a word.
Word word_from(Reader& reader, std::size_t start);

/// Whether a word starts here.
bool at_word(Reader& reader);

/// The word's text if it has no quotes or expansions, as a reserved word must not; else empty.
std::string_view bare_text(const Word& word, Arena& arena);

}  // namespace argvet::syntax
