#pragma once

#include "parse/bash/repair.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::syntax {

/// Turns tree-sitter's tree of the repaired text into the typed tree. An error in it, a node of a kind that is not
/// listed, or a token that it does not account for is `command-unparsable`.
const Node& lower(const ConcreteTree& tree, const Repaired& repaired, Span span, Arena& arena);

}  // namespace argvet::syntax
