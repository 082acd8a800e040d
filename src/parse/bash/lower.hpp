#pragma once

#include "parse/bash/repair.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::syntax {

/// Turns tree-sitter's tree of the repaired text into the typed tree. An error node is a syntax error, and so is a
/// token that the tree does not account for. In recovery, such tokens are read as simple commands.
const Node& lower(const ConcreteTree& tree, const Repaired& repaired, const Reader& reader);

}  // namespace argvet::syntax
