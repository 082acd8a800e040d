#pragma once

#include "parse/embedded/builder.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::code {

/// What turning either grammar's concrete tree into nodes takes.
class Lowering : protected Builder {
 public:
  explicit Lowering(const Input& input) : Builder{input} {}
  virtual ~Lowering() = default;

  /// An absent node becomes an empty `other`.
  const Node* lower(TSNode node);

 protected:
  virtual const Node* lower_by_type(TSNode node, std::string_view type) = 0;

  static Span range_of(TSNode node) { return {ts_node_start_byte(node), ts_node_end_byte(node)}; }
  static std::string_view type_of(TSNode node) { return ts_node_is_null(node) ? "" : ts_node_type(node); }
  static TSNode field(TSNode node, std::string_view name);
  static bool has_field(TSNode node, std::string_view name) { return !ts_node_is_null(field(node, name)); }
  /// The named children, without comments.
  static std::vector<TSNode> children_of(TSNode node);

  std::string_view text_of(TSNode node) const { return ts_node_is_null(node) ? "" : text_at(range_of(node)); }
  const Node* lower_field(TSNode node, std::string_view name) { return lower(field(node, name)); }
  Nodes lower_children(TSNode node);
  /// A node of `kind` over the node's children, or over two of its fields.
  const Node* over_children(Kind kind, TSNode node) { return make(kind, range_of(node), lower_children(node)); }
  const Node* over_fields(Kind kind, TSNode node, std::string_view first, std::string_view second);
  /// For brackets, `await` and the like, which have the value of what they hold.
  const Node* unwrap(TSNode node);
  const Node* maybe(const Node* node) const { return make(Kind::branch, node->range, {node}); }
  /// A `key` and a `value`.
  const Node* lower_pair(TSNode node);
  /// A `left`, an `operator` and a `right`. A chain of one operator becomes one node, so its length is not nesting.
  const Node* lower_operation(TSNode node);
  /// The same fields, as in `left += right`.
  const Node* lower_update(TSNode node, Kind assignment);
};

}  // namespace argvet::code
