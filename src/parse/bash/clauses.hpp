#pragma once

#include <string_view>

#include "parse/bash/reader.hpp"

// The stretches of a command that the repair pass masks whole.
namespace argvet::syntax {

/// Passes over blanks, comments, newlines and the here-document bodies that follow them.
void skip_lines(Reader& reader, bool in_substitution);

/// Consumes `reserved` if it comes next as a whole word.
bool take_reserved(Reader& reader, std::string_view reserved);

/// Reads a word that the grammar demands here.
Word require_word(Reader& reader);

/// Reads a redirection with its descriptor and target, if one comes next.
const Redirect* read_redirect(Reader& reader);

/// With `reader` after the `[[` at `start`: reads through `]]`.
Node read_test(Reader& reader, std::size_t start, bool in_substitution);

/// With `reader` after `for` or `select`: reads up to the `do` or `{`.
Node read_for_header(Reader& reader, bool in_substitution);

}  // namespace argvet::syntax
