#pragma once

#include <span>

#include "expand/word.hpp"
#include "programs/format/spec.hpp"

namespace argvet {

/// The words that the program's spec marks as credentials. `input` is what feeds standard input, or null.
std::span<const Word> credentials_given(Arena& arena, const Program& program, std::span<const Word> argv,
                                        const Word* input);

}  // namespace argvet
