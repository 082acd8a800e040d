#pragma once

#include <string_view>

#include "expand/word.hpp"

namespace argvet {

/// Gathers expanded text into words: field splitting, and telling patterns from literal text.
class Fields {
 public:
  enum class Mode {
    /// Arguments: unquoted values are split, and unquoted wildcards are patterns.
    arguments,
    /// One word with patterns, as after `case`.
    pattern,
    /// One word without, as in an assignment.
    string,
  };

  /// In zsh, `(` starts a pattern, and the result of an expansion is none.
  Fields(Arena& arena, Mode mode, Span span, List<Word>& out, bool in_zsh)
      : arena_(arena), mode_(mode), span_(span), out_(out), parts_(arena), in_zsh_(in_zsh) {}

  Mode mode() const { return mode_; }
  /// Whether nothing but its quotes stands around the piece.
  bool is_whole_word(Span piece, bool quoted) const { return piece.size() + (quoted ? 2 : 0) == span_.size(); }

  /// Text that is never split. Even if it is empty, quoted text makes a word.
  void add_text(std::string_view text, Span span, bool quoted);
  /// The unquoted result of an expansion, which is split at `separators`.
  void add_split(std::string_view text, Span span, std::string_view separators);
  /// A pattern or an unknown part.
  void add_part(const Part& part, bool quoted);
  /// Ends the word, if one was begun.
  void end_word();

 private:
  void add_result(std::string_view text, Span span);

  Arena& arena_;
  Mode mode_;
  Span span_;
  List<Word>& out_;
  List<Part> parts_;
  bool in_zsh_;
  bool begun_ = false;
  /// White space ended the last word, and a separator that follows it ends no other.
  bool ended_by_space_ = false;
};

/// Where the first wildcard in unquoted `text` starts, or npos.
std::size_t find_wildcard(std::string_view text);

}  // namespace argvet
