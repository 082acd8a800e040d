#include <algorithm>

#include "base/text.hpp"
#include "parse/embedded/lowering.hpp"
#include "parse/embedded/typescript.hpp"

namespace argvet::code {
namespace {

class JavaScript final : public Lowering {
 public:
  using Lowering::Lowering;

 private:
  const Node* lower_by_type(TSNode node, std::string_view type) override {
    const Span range = range_of(node);
    if (type.ends_with("identifier")) {
      const Node* name = make(Kind::name, range, {}, text_at(range));
      return type == "shorthand_property_identifier" ? make(Kind::pair, range, {name}, name->text) : name;
    }
    if (type == "number") return make(Kind::number, range);
    if (type == "string" || type == "template_string") return make(Kind::string, range, pieces_of(node));
    if (is_one_of(type, "expression_statement|parenthesized_expression|await_expression")) return unwrap(node);
    if (type == "call_expression") return lower_call(node, "function");
    if (type == "member_expression")
      return make(Kind::member, range, {lower_field(node, "object")}, text_of(field(node, "property")));
    if (type == "variable_declarator") return over_fields(Kind::declare, node, "name", "value");
    if (type == "assignment_expression") return over_fields(Kind::assign, node, "left", "right");
    if (type == "binary_expression") return lower_operation(node);
    if (type == "subscript_expression") return over_fields(Kind::index, node, "object", "index");
    if (type == "pair" || type == "pair_pattern") return lower_pair(node);
    if (type == "object" || type == "object_pattern") return over_children(Kind::record, node);
    if (type == "array" || type == "array_pattern") return over_children(Kind::list, node);
    if (type == "true" || type == "false") return make(Kind::module, range, {}, type);
    if (type == "spread_element" || type == "rest_pattern") return make(Kind::spread, range, {unwrap(node)});
    if (type == "new_expression") return lower_call(node, "constructor");
    if (type == "import") return make(Kind::module, range, {}, "require");
    if (type == "shorthand_property_identifier_pattern")
      return make(Kind::pair, range, {make(Kind::name, range, {}, text_at(range))}, text_at(range));
    if (type == "assignment_pattern") return over_fields(Kind::declare, node, "left", "right");
    if (type == "object_assignment_pattern") return lower_field(node, "left");
    if (is_one_of(type, "arrow_function|function_expression|generator_function|method_definition"))
      return lower_function(node);
    return lower_statement(node, type, range);
  }

  const Node* lower_statement(TSNode node, std::string_view type, Span range) {
    if (type == "program" || type == "statement_block") return lower_block(node);
    if (is_one_of(type, "if_statement|ternary_expression|switch_body|while_statement|for_statement|catch_clause")) {
      Nodes arms = lower_children(node);
      for (const Node*& arm : arms) arm = maybe(arm);
      return make(Kind::other, range, arms);
    }
    if (type == "for_in_statement") {
      const Node* items = lower_field(node, "right");
      if (type_of(field(node, "operator")) != "of") items = make(Kind::other, range, {items});
      return make(Kind::loop, range, {lower_field(node, "left"), items, lower_field(node, "body")});
    }
    if (type == "augmented_assignment_expression") return lower_update(node, Kind::assign);
    if (type == "update_expression") return make(Kind::assign, range, {unwrap(node), make(Kind::other, range)});
    if (type == "return_statement") return make(Kind::result, range, {unwrap(node)});
    if (type.ends_with("function_declaration"))
      return make(Kind::declare, range, {lower_field(node, "name"), lower_function(node)});
    if (type == "import_statement") return lower_import(node);
    return over_children(Kind::other, node);
  }

  /// Functions are declared before anything runs.
  const Node* lower_block(TSNode node) {
    Nodes statements = lower_children(node);
    std::stable_partition(statements.begin(), statements.end(),
                          [](const Node* each) { return each->kind == Kind::declare; });
    return make(Kind::other, range_of(node), statements);
  }

  /// With `separate`, text and substitutions alternate, as a template's tag gets them.
  Nodes pieces_of(TSNode node, bool separate = false) {
    const Span range = range_of(node);
    Nodes pieces;
    std::size_t start = range.start + 1;
    const auto add_text = [&](std::size_t end) {
      Nodes characters;
      add_characters({start, std::max(start, end)}, Escapes::all, separate ? characters : pieces);
      if (separate) pieces.push_back(make(Kind::string, range, characters));
    };
    for (const TSNode child : children_of(node)) {
      if (type_of(child) != "template_substitution") continue;
      add_text(ts_node_start_byte(child));
      pieces.push_back(unwrap(child));
      start = ts_node_end_byte(child);
    }
    add_text(range.end - 1);
    return pieces;
  }

  const Node* lower_call(TSNode node, std::string_view callee) {
    const TSNode arguments = field(node, "arguments");
    Nodes children;
    if (type_of(arguments) == "template_string") children = pieces_of(arguments, true);
    for (const TSNode each : type_of(arguments) == "arguments" ? children_of(arguments) : std::vector<TSNode>{}) {
      if (!ts_node_is_error(each)) children.push_back(lower(each));
    }
    children.insert(children.begin(), lower_field(node, callee));
    return make(Kind::call, range_of(node), children);
  }

  const Node* lower_function(TSNode node) {
    const Span range = range_of(node);
    Nodes parameters;
    if (has_field(node, "parameter")) parameters.push_back(lower_field(node, "parameter"));
    for (const TSNode each : children_of(field(node, "parameters"))) {
      if (!ts_node_is_error(each)) parameters.push_back(lower(each));
    }
    const Node* body = lower_field(node, "body");
    if (type_of(field(node, "body")) != "statement_block") body = make(Kind::result, range, {body});
    return make(Kind::function, range, {make(Kind::list, range, parameters), body});
  }

  /// As the declarations that `require` would take.
  const Node* lower_import(TSNode node) {
    const Span range = range_of(node);
    const Node* module =
        make(Kind::call, range, {make(Kind::module, range, {}, "require"), lower_field(node, "source")});
    Nodes bindings;
    const auto bind = [&](const Node* name, const Node* value) {
      bindings.push_back(make(Kind::declare, range, {name, value}));
    };
    for (const TSNode clause : children_of(node)) {
      if (type_of(clause) != "import_clause") continue;
      for (const TSNode each : children_of(clause)) {
        if (type_of(each) == "identifier") bind(lower(each), module);
        if (type_of(each) == "namespace_import") bind(unwrap(each), module);
        if (type_of(each) != "named_imports") continue;
        for (const TSNode specifier : children_of(each)) {
          bind(lower_field(specifier, has_field(specifier, "alias") ? "alias" : "name"),
               make(Kind::member, range, {module}, text_of(field(specifier, "name"))));
        }
      }
    }
    return make(Kind::other, range, bindings);
  }
};

}  // namespace

const Node* parse_javascript(const Input& input) {
  const ConcreteTree tree(Grammar::javascript, input.text, input.budget, input.where);
  if (!ts_node_has_error(tree.root())) return JavaScript(input).lower(tree.root());
  const std::optional<std::string_view> plain = without_types(tree.root(), input);
  if (!plain) return nullptr;
  const ConcreteTree second(Grammar::javascript, *plain, input.budget, input.where);
  return JavaScript(input).lower(second.root());
}

}  // namespace argvet::code
