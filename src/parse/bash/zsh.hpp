#pragma once

#include <string_view>

#include "parse/bash/reader.hpp"

// The little of zsh's own syntax that is read, and the refusal of the forms that bash's rules would misread.
namespace argvet::syntax {

/// Whether the `(` that comes next opens `(a|b)` or a glob qualifier, and is not the `()` of a function.
bool at_zsh_pattern_group(Reader& reader);

/// Refuses the group that was just read, from `start`, if it is a qualifier that runs code.
void refuse_code_in_qualifier(const Reader& reader, std::size_t start);

/// Refuses `foreach` and the numeric range `<1-9>`, if one comes next.
void refuse_zsh_token(Reader& reader, bool at_command);

/// With `reader` after the `$` at `start`: refuses `$=name` and its kin.
void refuse_zsh_flag(Reader& reader, std::size_t start);

/// With `reader` after a parameter's name: reads `:h:t`, if modifiers come next. Refuses those that are not modelled.
bool read_zsh_modifiers(Reader& reader, Parameter& parameter, bool braced);

[[noreturn]] void refuse_zsh_syntax(const Reader& reader, std::size_t start, std::size_t end);

}  // namespace argvet::syntax
