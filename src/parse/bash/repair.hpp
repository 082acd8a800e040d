#pragma once

#include <span>
#include <string>

#include "parse/bash/script.hpp"

// tree-sitter-bash misreads many words, redirections and here-documents without reporting an error. So it is given a
// repaired text: the operators and reserved words, with a placeholder for each simple command and `;` for each
// newline that ends one. Its tree gives the structure, and the tokens give back what was masked.
namespace argvet::syntax {

struct Token {
  enum class Kind : std::uint8_t {
    /// An operator or a reserved word.
    mark,
    word,
    assignment,
    redirect,
    /// `[[ … ]]`, `(( … ))` or the header of a `for` loop: it is masked whole, and `node` holds it.
    masked,
    /// Stands for the missing command in `time;`.
    nothing,
  };

  Kind kind = Kind::mark;
  /// After `!`, after `coproc`; in place of `;&` or `;;&`.
  bool negated = false;
  bool background = false;
  bool falls_through = false;
  /// Where it starts in the repaired text.
  std::size_t offset = 0;
  Span span;
  const Word* word = nullptr;
  const Redirect* redirect = nullptr;
  const Node* node = nullptr;
  /// The redirections after the compound command that it ends. tree-sitter would bind them to a whole list.
  std::span<const Redirect* const> redirects;
};

struct Repaired {
  std::string text;
  std::span<const Token> tokens;
};

/// One linear pass. It also refuses what bash does but the grammar would take, such as `a;; b` or an empty body.
Repaired repair(Reader& reader, Until until);

}  // namespace argvet::syntax
