#pragma once

#include <optional>

#include "base/budget.hpp"
#include "expand/word.hpp"

// The expansions of zsh that bash lacks.
namespace argvet {

/// Adds bash's patterns that together match at least what zsh's `word` does: one for each choice in `(a|b)`, and
/// without qualifiers such as `(.)`.
void add_as_bash_patterns(Arena& arena, Budget& budget, const Word& word, List<Word>& out);

/// The result of a modifier such as the `h` of `$name:h`. Nothing if it is not known.
std::optional<Word> apply_modifier(Arena& arena, const Word& value, char modifier);

}  // namespace argvet
