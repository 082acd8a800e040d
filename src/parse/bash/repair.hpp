#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "parse/bash/reader.hpp"
#include "parse/bash/token.hpp"

namespace argvet::syntax {

/// One unit's text as tree-sitter gets it, and the tokens that it was made from.
struct Repaired {
  /// Each byte stands for that byte of the unit. A `;` may follow, as bash follows its input with a newline.
  std::string_view text;
  /// Where the unit starts in the reader's text.
  std::size_t start;
  std::span<const Token> tokens;

  /// The first token that starts at `offset` of the reader's text, or later. Null if there is none.
  const Token* token_from(std::size_t offset) const {
    const auto found = std::ranges::lower_bound(tokens, offset, {}, &Token::start);
    return found == tokens.end() ? nullptr : &*found;
  }
};

/// Copies the reader's text from `start` to its position. A token that the grammar would misread is masked with one of
/// the same length and role, or hidden; comments and the bodies of here-documents are blank.
/// docs/contributing/reading.md has the list.
Repaired repair(const Reader& reader, std::size_t start, std::span<Token> tokens);

/// The loop that starts at `tokens`, without its body. `words` are its variable and its list.
Node loop_header(std::span<const Token> tokens, std::span<const Word> words, Arena& arena);

}  // namespace argvet::syntax
