#include "parse/embedded/lowering.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet::code {

namespace {

/// The `text` of the operation that a language's operator is, or nothing if its value is not followed.
std::string_view operation_for(std::string_view sign) {
  if (is_one_of(sign, "or|??|//") || sign == "||") return "or";
  if (is_one_of(sign, "and|&&")) return "and";
  if (is_one_of(sign, "==|===|eq|!=|!==|ne")) return "==";
  if (sign == ".") return "+";
  return is_one_of(sign, "+|/|%") ? sign : "";
}

}  // namespace

Parsed Lowering::lower_program(TSNode root, Hoisting hoisting) {
  std::optional<std::size_t> error;
  Nodes statements;
  for (const TSNode statement : children_of(root)) {
    if (ts_node_has_error(statement)) error = ts_node_start_byte(statement);
    if (error || ts_node_is_error(root)) break;
    statements.push_back(lower(statement));
  }
  if (!error && ts_node_has_error(root)) error = statements.empty() ? 0 : statements.back()->range.end;
  return {block(range_of(root), statements, hoisting), error};
}

const Node* Lowering::lower(TSNode node) {
  if (ts_node_is_null(node)) return make(Kind::other, {});
  const Budget::Level level(budget, where);
  return lower_by_type(node, ts_node_type(node));
}

TSNode Lowering::field(TSNode node, std::string_view name) {
  if (ts_node_is_null(node)) return node;
  return ts_node_child_by_field_name(node, name.data(), static_cast<uint32_t>(name.size()));
}

bool Lowering::has_token(TSNode node, std::string_view tokens) {
  TreeCursor cursor(node);
  for (bool more = cursor.to_first_child(); more; more = cursor.to_next_sibling()) {
    if (!ts_node_is_named(cursor.node()) && is_one_of(type_of(cursor.node()), tokens)) return true;
  }
  return false;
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
  Nodes operands;
  TSNode left = node;
  for (; type_of(left) == type_of(node) && type_of(field(left, "operator")) == sign; left = field(left, "left")) {
    operands.push_back(lower_field(left, "right"));
  }
  operands.push_back(lower(left));
  std::ranges::reverse(operands);
  const std::string_view operation = operation_for(sign);
  const Node* result = make(operation.empty() ? Kind::other : Kind::operation, range_of(node), operands, operation);
  return is_one_of(sign, "!=|!==|ne") ? negated(result) : result;
}

const Node* Lowering::lower_update(TSNode node, Kind assignment) {
  const std::string_view sign = type_of(field(node, "operator"));
  const Node* target = lower_field(node, "left");
  const Node* value = make(is_one_of(sign, "+=|/=|.=") ? Kind::operation : Kind::other, range_of(node),
                           {target, lower_field(node, "right")}, operation_for(sign.substr(0, 1)));
  return make(assignment, range_of(node), {target, value});
}

const Node* Lowering::lower_negation(TSNode node, TSNode operand) {
  return make(has_token(node, "!|not") ? Kind::negation : Kind::other, range_of(node), {lower(operand)});
}

const Node* Lowering::call(Span range, const Node* callee, Nodes arguments) const {
  arguments.insert(arguments.begin(), callee);
  return make(Kind::call, range, arguments);
}

const Node* Lowering::choice_arm(Nodes values, const Node* body) const {
  values.push_back(body);
  return make(Kind::list, body->range, values);
}

const Node* Lowering::block(Span range, Nodes statements, Hoisting hoisting) const {
  if (hoisting == Hoisting::functions_first) {
    std::stable_partition(statements.begin(), statements.end(), [](const Node* each) {
      return each->kind == Kind::declare && (*each)[1].kind == Kind::function && (*each)[1].range == each->range;
    });
  }
  return make(Kind::other, range, statements);
}

const Node* Lowering::class_definition(Span range, const Node* name, const Nodes& body) const {
  return make(Kind::declare, range, {name, call(range, closure(range, {}, make(Kind::other, range, body)), {})});
}

const Node* Lowering::interpolated(Span range, Span inside, std::span<const TSNode> expressions, Escapes escapes) {
  Nodes pieces;
  for (const TSNode expression : expressions) {
    add_characters({inside.start, ts_node_start_byte(expression)}, escapes, pieces);
    pieces.push_back(lower(expression));
    inside.start = ts_node_end_byte(expression);
  }
  add_characters(inside, escapes, pieces);
  return make(Kind::string, range, pieces);
}

const Node* Lowering::backticks(const Node* command) const {
  return make(Kind::call, command->range, {make(Kind::module, command->range, {}, "`"), command});
}

void Lowering::pair_here_documents(TSNode root, std::string_view openings, std::string_view body) {
  if (!contains(text, "<<")) return;
  std::vector<std::size_t> starts;
  TreeCursor cursor(root);
  do {
    budget.spend(1, where);
    const TSNode node = cursor.node();
    if (is_one_of(type_of(node), openings)) starts.push_back(ts_node_start_byte(node));
    if (type_of(node) == body && here_documents_.size() < starts.size())
      here_documents_.emplace(starts[here_documents_.size()], node);
  } while (cursor.to_next(true));
}

TSNode Lowering::here_document_body(TSNode opening) const {
  const auto found = here_documents_.find(ts_node_start_byte(opening));
  return found != here_documents_.end() ? found->second : TSNode{};
}

}  // namespace argvet::code
