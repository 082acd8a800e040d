#pragma once

#include <span>
#include <string>
#include <string_view>

#include "parse/parse.hpp"

// The concrete syntax tree of `explain --tree`. A long list is a deep tree, so neither form is built by recursion.
namespace argvet {

/// One node a line, indented, with the text of each leaf.
std::string render_tree(std::span<const ConcreteNode> tree, std::string_view command);

/// A JSON object with "type", "start", "end" and "children".
std::string tree_json(std::span<const ConcreteNode> tree);

}  // namespace argvet
