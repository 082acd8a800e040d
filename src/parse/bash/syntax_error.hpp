#pragma once

#include "parse/bash/repair.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::syntax {

/// Names the cause and the place of the first error in a tree that has one.
Unreadable first_syntax_error(const ConcreteTree& tree, const Repaired& repaired, const Reader& reader);

}  // namespace argvet::syntax
