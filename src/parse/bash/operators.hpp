#pragma once

#include <string_view>

#include "parse/bash/reader.hpp"

// The spellings of operators and reserved words.
namespace argvet::syntax {

/// A quick test that rules out most commands' names.
bool may_be_reserved(Reader& reader);

/// Consumes `reserved` if it comes next as a whole word.
bool take_reserved(Reader& reader, std::string_view reserved);

/// Consumes `!`, `time` with its options or `coproc`, and returns the reserved word. Empty if none comes.
std::string_view take_prefix(Reader& reader, bool after_pipe);

/// After `coproc`: consumes its name, if it has one.
std::string_view take_coprocess_name(Reader& reader);

/// With `reader` at a metacharacter that starts no redirection.
std::string_view take_control_operator(Reader& reader);

struct RedirectOperator {
  /// As bash spells it, without the descriptor.
  std::string_view spelling;
  /// Its target is not set yet. Null if no operator came.
  Redirect* redirect = nullptr;
};
RedirectOperator take_redirect_operator(Reader& reader);

bool is_unary_test(std::string_view word);
bool is_binary_test(std::string_view word);

}  // namespace argvet::syntax
