#pragma once

#include "parse/bash/repair.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::syntax {

/// Adds the nodes of one unit's tree to those that the reader's options ask for. A masked token gets the type that it
/// would have had.
void add_concrete_nodes(const ConcreteTree& tree, const Repaired& repaired, const Reader& reader);

/// Puts the nodes of all units into one tree, by their spans. The first is the root.
std::vector<ConcreteNode> nested(std::vector<ConcreteNode> nodes);

}  // namespace argvet::syntax
