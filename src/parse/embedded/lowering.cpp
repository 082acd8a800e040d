#include "parse/embedded/lowering.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet::code {

const Node* Lowering::lower(TSNode node) {
  if (ts_node_is_null(node)) return make(Kind::other, {});
  const Budget::Level level(budget, where);
  return lower_by_type(node, ts_node_type(node));
}

TSNode Lowering::field(TSNode node, std::string_view name) {
  return ts_node_child_by_field_name(node, name.data(), static_cast<uint32_t>(name.size()));
}

std::vector<TSNode> Lowering::children_of(TSNode node) {
  std::vector<TSNode> children;
  if (ts_node_is_null(node) || ts_node_named_child_count(node) == 0) return children;
  TreeCursor cursor(node);
  for (bool more = cursor.to_first_child(); more; more = cursor.to_next_sibling()) {
    const TSNode child = cursor.node();
    if (ts_node_is_named(child) && (!ts_node_is_extra(child) || ts_node_is_error(child))) children.push_back(child);
  }
  return children;
}

Nodes Lowering::lower_children(TSNode node) {
  Nodes nodes;
  for (const TSNode child : children_of(node)) nodes.push_back(lower(child));
  return nodes;
}

const Node* Lowering::over_fields(Kind kind, TSNode node, std::string_view first, std::string_view second) {
  return make(kind, range_of(node), {lower_field(node, first), lower_field(node, second)});
}

const Node* Lowering::unwrap(TSNode node) {
  const Nodes inner = lower_children(node);
  return inner.size() == 1 ? inner.front() : make(Kind::other, range_of(node), inner);
}

const Node* Lowering::lower_pair(TSNode node) {
  return make(Kind::pair, range_of(node), {lower_field(node, "value")}, key_of(*lower_field(node, "key")));
}

const Node* Lowering::lower_operation(TSNode node) {
  const std::string_view sign = type_of(field(node, "operator"));
  const bool is_choice = sign == "or" || sign == "||" || sign == "??";
  const bool may_stop = is_choice || sign == "and" || sign == "&&";
  Nodes operands;
  TSNode left = node;
  for (; type_of(left) == type_of(node) && type_of(field(left, "operator")) == sign; left = field(left, "left")) {
    const Node* right = lower_field(left, "right");
    operands.push_back(may_stop ? maybe(right) : right);
  }
  operands.push_back(lower(left));
  std::ranges::reverse(operands);
  const bool is_followed = is_choice || is_one_of(sign, "+|/|%");
  return make(is_followed ? Kind::operation : Kind::other, range_of(node), operands, is_choice ? "or" : sign);
}

const Node* Lowering::lower_update(TSNode node, Kind assignment) {
  const std::string_view sign = type_of(field(node, "operator"));
  const Node* target = lower_field(node, "left");
  const Node* value = make(is_one_of(sign, "+=|/=") ? Kind::operation : Kind::other, range_of(node),
                           {target, lower_field(node, "right")}, sign.substr(0, 1));
  return make(assignment, range_of(node), {target, value});
}

}  // namespace argvet::code
