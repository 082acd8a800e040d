#include <utility>

#include "base/text.hpp"
#include "parse/embedded/lowering.hpp"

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
    if (type == "unary_expression") return lower_negation(node, field(node, "argument"));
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
    if (type == "meta_property") return make(Kind::module, range, {}, text_at(range));
    if (is_one_of(type, "arrow_function|function_expression|generator_function")) return lower_function(node);
    if (type == "method_definition") {
      const std::string_view name = text_of(field(node, "name"));
      return lower_function(node, name == "constructor" ? class_name_ : name);
    }
    return lower_typescript(node, type, range);
  }

  const Node* lower_typescript(TSNode node, std::string_view type, Span range) {
    if (is_one_of(type, "as_expression|satisfies_expression|non_null_expression|instantiation_expression"))
      return lower(children_of(node).front());
    if (type == "type_assertion") return lower(children_of(node).back());
    if (type == "required_parameter" || type == "optional_parameter")
      return has_field(node, "value") ? over_fields(Kind::declare, node, "pattern", "value")
                                      : lower_field(node, "pattern");
    if (is_one_of(type, "interface_declaration|type_alias_declaration|ambient_declaration|function_signature"))
      return make(Kind::other, range);
    return lower_statement(node, type, range);
  }

  const Node* lower_statement(TSNode node, std::string_view type, Span range) {
    if (type == "statement_block") return block(range, lower_children(node), Hoisting::functions_first);
    if (type == "if_statement" || type == "ternary_expression")
      return conditional(range, lower_field(node, "condition"), lower_field(node, "consequence"),
                         lower_field(node, "alternative"));
    if (type == "switch_statement") return lower_switch(node);
    if (is_one_of(type, "while_statement|do_statement|for_statement|catch_clause|labeled_statement"))
      return over_children(Kind::branch, node);
    if (type == "try_statement") {
      // The body may be cut short.
      return make(Kind::other, range,
                  {maybe(lower_field(node, "body")), lower_field(node, "handler"), lower_field(node, "finalizer")});
    }
    if (type == "export_statement") return unwrap(node);
    if (type == "class_declaration") {
      const Node* name = lower_field(node, "name");
      const std::string_view outer = std::exchange(class_name_, name->text);
      const Nodes members = lower_children(field(node, "body"));
      class_name_ = outer;
      return class_definition(range, name, members);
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

  /// A case that does not end in a jump falls into the next one.
  const Node* lower_switch(TSNode node) {
    Nodes children{lower_field(node, "value")};
    Nodes values;
    for (const TSNode clause : children_of(field(node, "body"))) {
      Nodes statements = lower_children(clause);
      const bool is_default = !has_field(clause, "value");
      if (!is_default) {
        values.push_back(statements.front());
        statements.erase(statements.begin());
      } else if (!values.empty() || statements.empty()) {
        values.push_back(make(Kind::other, range_of(clause)));
      }
      budget.spend(values.size(), where);
      children.push_back(choice_arm(values, make(Kind::other, range_of(clause), statements)));
      if (ends_in_jump(clause)) values.clear();
    }
    return make(Kind::choice, range_of(node), children);
  }

  bool ends_in_jump(TSNode node) const {
    do {
      const std::vector<TSNode> statements = children_of(node);
      node = statements.empty() ? TSNode{} : statements.back();
    } while (type_of(node) == "statement_block");
    return is_one_of(type_of(node), "break_statement|return_statement|throw_statement|continue_statement") ||
           text_of(node).starts_with("process.exit(");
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
    const Nodes values =
        type_of(arguments) == "template_string" ? pieces_of(arguments, true) : lower_children(arguments);
    return call(range_of(node), lower_field(node, callee), values);
  }

  const Node* lower_function(TSNode node, std::string_view method = {}) {
    const Span range = range_of(node);
    Nodes parameters;
    if (has_field(node, "parameter")) parameters.push_back(lower_field(node, "parameter"));
    for (const TSNode each : children_of(field(node, "parameters"))) parameters.push_back(lower(each));
    const Node* body = lower_field(node, "body");
    if (type_of(field(node, "body")) != "statement_block") body = make(Kind::result, range, {body});
    return closure(range, parameters, body, method);
  }

  /// As the declarations that `require` would take.
  const Node* lower_import(TSNode node) {
    const Span range = range_of(node);
    const auto required_by = [&](TSNode holder) {
      return make(Kind::call, range, {make(Kind::module, range, {}, "require"), lower_field(holder, "source")});
    };
    const Node* module = required_by(node);
    Nodes bindings;
    const auto bind = [&](const Node* name, const Node* value) {
      bindings.push_back(make(Kind::declare, range, {name, value}));
    };
    for (const TSNode clause : children_of(node)) {
      if (type_of(clause) == "import_require_clause") bind(lower(children_of(clause).front()), required_by(clause));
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

  /// The class whose members are being lowered.
  std::string_view class_name_ = "constructor";
};

}  // namespace

Parsed parse_javascript(const Input& input) {
  const ConcreteTree plain(Grammar::javascript, input.text, input.budget, input.where);
  // `run<T>(x)` is valid JavaScript too, but as two comparisons it makes no sense.
  if (!ts_node_has_error(plain.root()) && !contains(input.text, ">("))
    return JavaScript(input).lower_program(plain.root(), Hoisting::functions_first);
  const ConcreteTree typed(Grammar::typescript, input.text, input.budget, input.where);
  const bool only_plain_fits = ts_node_has_error(typed.root()) && !ts_node_has_error(plain.root());
  return JavaScript(input).lower_program((only_plain_fits ? plain : typed).root(), Hoisting::functions_first);
}

}  // namespace argvet::code
