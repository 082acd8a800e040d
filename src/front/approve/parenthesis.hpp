#pragma once

#include <optional>

#include "parse/syntax.hpp"

namespace argvet {

/// The first word with an unquoted `(` inside it, which zsh may read as a glob qualifier that runs code.
std::optional<Span> word_with_parenthesis(const syntax::Node& node);

}  // namespace argvet
