#pragma once

#include <unordered_map>

#include "parse/embedded/builder.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet::code {

/// Whether a language declares its functions before anything runs.
enum class Hoisting : std::uint8_t { none, functions_first };

/// The base of each language's translation from tree-sitter's tree to nodes.
class Lowering : protected Builder {
 public:
  explicit Lowering(const Input& input) : Builder{input} {}
  virtual ~Lowering() = default;

  Parsed lower_program(TSNode root, Hoisting hoisting = Hoisting::none);

 protected:
  /// An absent node becomes an empty `other`.
  const Node* lower(TSNode node);
  virtual const Node* lower_by_type(TSNode node, std::string_view type) = 0;

  static Span range_of(TSNode node) {
    return ts_node_is_null(node) ? Span{} : Span{ts_node_start_byte(node), ts_node_end_byte(node)};
  }
  static std::string_view type_of(TSNode node) { return ts_node_is_null(node) ? "" : ts_node_type(node); }
  /// Null if `node` is, or has no such field.
  static TSNode field(TSNode node, std::string_view name);
  static bool has_field(TSNode node, std::string_view name) { return !ts_node_is_null(field(node, name)); }
  /// Whether a keyword or a sign among the node's children is one of `tokens`, written "a|b".
  static bool has_token(TSNode node, std::string_view tokens);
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
  /// A unary operation, whose value is followed if it is `!` or `not`.
  const Node* lower_negation(TSNode node, TSNode operand);

  const Node* negated(const Node* node) const { return make(Kind::negation, node->range, {node}); }
  const Node* conditional(Span range, const Node* condition, const Node* then, const Node* otherwise) const {
    return make(Kind::conditional, range, {condition, then, otherwise});
  }
  const Node* call(Span range, const Node* callee, Nodes arguments) const;
  /// `method` is the name that calls it, if it is a method.
  const Node* closure(Span range, const Nodes& parameters, const Node* body, std::string_view method = {}) const {
    return make(Kind::function, range, {make(Kind::list, range, parameters), body}, method);
  }
  const Node* choice_arm(Nodes values, const Node* body) const;
  const Node* block(Span range, Nodes statements, Hoisting hoisting) const;
  /// The body runs at once, with variables of its own.
  const Node* class_definition(Span range, const Node* name, const Nodes& body) const;
  /// The string with the characters in `inside`, among which `expressions` stand for their values.
  const Node* interpolated(Span range, Span inside, std::span<const TSNode> expressions, Escapes escapes);
  /// A call of the shell with the string `command`.
  const Node* backticks(const Node* command) const;

  /// A here-document's body lies apart from its opening in the tree. This pairs the nodes of these types in order.
  void pair_here_documents(TSNode root, std::string_view openings, std::string_view body);
  /// Null if it has none.
  TSNode here_document_body(TSNode opening) const;

 private:
  /// By the offset of the opening.
  std::unordered_map<std::size_t, TSNode> here_documents_;
};

}  // namespace argvet::code
