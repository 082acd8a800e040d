#pragma once

#include <string_view>

// Which words tree-sitter-bash reads as bash does: as one word, from the first byte to the last. Each function takes
// the word as it is written.
namespace argvet::syntax {

/// Text, quotes and plain parameters.
bool is_safe_argument(std::string_view word);

/// Where an assignment could stand, the scanner takes the start of `a:b` or `a@b` for a variable's name.
bool is_safe_command_name(std::string_view word);

/// Letters, digits, `_` and `-`, and no word that the grammar reserves.
bool is_safe_name(std::string_view word);

/// The grammar's reader of patterns runs on past the end of most.
bool is_safe_pattern(std::string_view word);

/// Whether the grammar reads a command of this name by a rule of its own.
bool names_declaration(std::string_view word);

}  // namespace argvet::syntax
