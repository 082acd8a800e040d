#pragma once

#include <string_view>
#include <vector>

#include "base/shell_kind.hpp"
#include "base/span.hpp"

namespace argvet {

/// A node of the concrete syntax tree. The types are tree-sitter-bash's.
struct ConcreteNode {
  std::string_view type;
  Span span;
  /// A word that is handed to tree-sitter as a placeholder, or a token that is hidden from it.
  bool masked = false;
  /// How many nodes enclose it.
  std::size_t depth = 0;
};

struct ParseOptions {
  ShellKind shell = ShellKind::bash;
  /// A syntax error is not thrown, and the tree holds the commands around it.
  bool recovers = false;
  /// If set, it receives the nodes of every concrete tree that is built.
  std::vector<ConcreteNode>* concrete_nodes = nullptr;
};

}  // namespace argvet
