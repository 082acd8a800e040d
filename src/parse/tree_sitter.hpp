#pragma once

#include <tree_sitter/api.h>

#include <memory>
#include <string_view>

#include "base/budget.hpp"

// Only src/parse includes this file.
namespace argvet {

enum class Grammar { bash, python, javascript, typescript, ruby, perl, yaml, powershell };

/// tree-sitter's concrete syntax tree of one text.
class ConcreteTree {
 public:
  /// Spends the budget as the parser reads, and throws Unreadable at `where` when it runs out.
  ConcreteTree(Grammar grammar, std::string_view text, Budget& budget, Span where);

  TSNode root() const { return ts_tree_root_node(tree_.get()); }

 private:
  std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree_;
};

/// Where the last token that fits the grammar ends. The tree cannot tell, since recovery also wraps sound text in its
/// error nodes, so this parses `text` again.
std::size_t first_error_offset(Grammar grammar, std::string_view text, Budget& budget, Span where);

/// Walks a tree in linear time, which indexing a node's children does not.
class TreeCursor {
 public:
  explicit TreeCursor(TSNode start) : cursor_(ts_tree_cursor_new(start)) {}
  ~TreeCursor() { ts_tree_cursor_delete(&cursor_); }
  TreeCursor(const TreeCursor&) = delete;
  TreeCursor& operator=(const TreeCursor&) = delete;

  TSNode node() const { return ts_tree_cursor_current_node(&cursor_); }
  bool to_first_child() { return ts_tree_cursor_goto_first_child(&cursor_); }
  bool to_next_sibling() { return ts_tree_cursor_goto_next_sibling(&cursor_); }
  bool to_parent() { return ts_tree_cursor_goto_parent(&cursor_); }
  /// Moves to the next node in the order of the text, past this one's children unless `descend`. False at the end.
  bool to_next(bool descend) {
    if (descend && to_first_child()) return true;
    while (!to_next_sibling()) {
      if (!to_parent()) return false;
    }
    return true;
  }

 private:
  TSTreeCursor cursor_;
};

}  // namespace argvet
