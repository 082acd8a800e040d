#pragma once

#include <string_view>

#include "parse/bash/reader.hpp"

namespace argvet::syntax {

/// Collects the pieces of one word.
class PieceReader {
 public:
  explicit PieceReader(Reader& reader) : in_(reader), pieces_(reader.arena) {
    reader.skip_continuations();
    start_ = reader.at;
  }

  /// Unquoted text, up to an unquoted character for which `ends` is true or the end of the text.
  void read_unquoted(bool (*ends)(char), bool with_pattern_groups);
  /// From an opening character to the one that matches it, with nothing in between special but quotes and expansions.
  void read_balanced(char open, char close);
  /// Text as between double quotes, up to `closer` (not consumed), or to the end if that is 0.
  void read_quoted(char closer);
  /// Adds the text from `start` to the reader's position.
  void add_text(std::size_t start, bool quoted);
  void add_pieces(std::span<const Piece> pieces) { pieces_.add_all(pieces); }

  Word finish();

 private:
  /// Reads the quote, escape or expansion that starts here. False if none does.
  bool read_special();
  /// Reads zsh's `=(…)`, `(a|b)` or glob qualifier. False if none starts here.
  bool read_zsh_group();
  void read_single_quotes();
  void read_double_quotes();
  void read_ansi_c(std::size_t start);
  void read_dollar(bool quoted);
  void read_substitution(Piece::Kind kind, std::size_t start, bool quoted);
  void read_backticks(bool quoted, bool in_double_quotes);
  void read_single_quotes_as_text();
  Piece& add(Piece::Kind kind, std::size_t start, bool quoted);

  Reader& in_;
  List<Piece> pieces_;
  std::size_t start_;
  std::size_t end_ = 0;
};

/// With `reader` just after `${`: reads through the closing brace.
const Parameter* read_braced_parameter(Reader& reader, std::size_t start, bool quoted);

/// With `reader` at `[`: reads through the matching `]`, and returns what is between them.
const Word* read_index(Reader& reader);

}  // namespace argvet::syntax
