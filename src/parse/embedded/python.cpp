#include "base/text.hpp"
#include "parse/embedded/lowering.hpp"

namespace argvet::code {
namespace {

class Python final : public Lowering {
 public:
  using Lowering::Lowering;

 private:
  const Node* lower_by_type(TSNode node, std::string_view type) override {
    const Span range = range_of(node);
    if (type == "identifier") return make(Kind::name, range, {}, text_at(range));
    if (type == "integer") return make(Kind::number, range);
    if (type == "string") return lower_string(node);
    if (type == "expression_statement" || type == "parenthesized_expression" || type == "await") return unwrap(node);
    if (type == "call") return lower_call(node);
    if (type == "attribute")
      return make(Kind::member, range, {lower_field(node, "object")}, text_of(field(node, "attribute")));
    if (type == "assignment") return over_fields(Kind::declare, node, "left", "right");
    if (type == "comparison_operator") return lower_comparison(node);
    if (type == "not_operator") return negated(lower_field(node, "argument"));
    if (type == "binary_operator" && has_token(node, "//")) return over_children(Kind::other, node);
    if (type == "binary_operator" || type == "boolean_operator") return lower_operation(node);
    if (type == "subscript") return over_fields(Kind::index, node, "value", "subscript");
    if (type == "keyword_argument")
      return make(Kind::pair, range, {lower_field(node, "value")}, text_of(field(node, "name")));
    if (type == "pair") return lower_pair(node);
    if (type == "dictionary") return over_children(Kind::record, node);
    if (type == "concatenated_string") return over_children(Kind::string, node);
    if (type == "true" || type == "false" || type == "none") return make(Kind::module, range, {}, type);
    if (is_one_of(type, "list|tuple|set|expression_list|pattern_list|tuple_pattern|list_pattern"))
      return over_children(Kind::list, node);
    if (type.ends_with("_splat") || type.ends_with("_splat_pattern")) return make(Kind::spread, range, {unwrap(node)});
    if (type.ends_with("_comprehension") || type == "generator_expression") return lower_comprehension(node);
    if (type == "named_expression") return over_fields(Kind::declare, node, "name", "value");
    if (type == "lambda") return lower_function(node, make(Kind::result, range, {lower_field(node, "body")}));
    if (type == "conditional_expression") {
      const Nodes parts = lower_children(node);
      return conditional(range, parts[1], parts[0], parts[2]);
    }
    return lower_statement(node, type, range);
  }

  const Node* lower_statement(TSNode node, std::string_view type, Span range) {
    if (type == "if_statement") return lower_if(node);
    if (type == "match_statement") return lower_match(node);
    if (is_one_of(type, "while_statement|except_clause|with_statement")) return over_children(Kind::branch, node);
    if (type == "try_statement") {
      // The body may be cut short.
      Nodes clauses = lower_children(node);
      clauses.front() = maybe(clauses.front());
      return make(Kind::other, range, clauses);
    }
    if (type == "for_statement") {
      const Node* loop =
          make(Kind::loop, range, {lower_field(node, "left"), lower_field(node, "right"), lower_field(node, "body")});
      return has_field(node, "alternative") ? make(Kind::other, range, {loop, lower_field(node, "alternative")}) : loop;
    }
    if (type == "augmented_assignment") return lower_update(node, Kind::declare);
    if (type == "return_statement") return make(Kind::result, range, {unwrap(node)});
    if (type == "as_pattern" && has_field(node, "alias"))
      return make(Kind::declare, range, {unwrap(field(node, "alias")), lower(children_of(node).front())});
    if (type == "function_definition")
      return make(Kind::declare, range, {lower_field(node, "name"), lower_function(node, lower_field(node, "body"))});
    if (type == "decorated_definition") {
      // A decorator may call the function.
      const TSNode definition = field(node, "definition");
      return make(Kind::other, range, {lower(definition), lower_field(definition, "name")});
    }
    if (type == "class_definition") return lower_class(node);
    if (type == "import_statement" || type == "import_from_statement") return lower_import(node);
    if (type == "global_statement" || type == "nonlocal_statement")
      return make(Kind::assign, range, {over_children(Kind::list, node), make(Kind::other, range)});
    if (type == "default_parameter" || type == "typed_default_parameter")
      return over_fields(Kind::declare, node, "name", "value");
    if (type == "typed_parameter") return lower(children_of(node).front());
    return over_children(Kind::other, node);
  }

  const Node* lower_string(TSNode node) {
    const std::vector<TSNode> children = children_of(node);
    const std::string_view opening = text_of(children.front());
    const Escapes escapes = opening.find_first_of("rR") == npos ? Escapes::python : Escapes::none;
    const bool is_format = opening.find_first_of("fF") != npos;
    Nodes pieces;
    for (const TSNode child : children) {
      Span range = range_of(child);
      if (type_of(child) == "interpolation") {
        const Node* value = lower_field(child, "expression");
        pieces.push_back(ts_node_named_child_count(child) == 1 ? value : make(Kind::other, range, {value}));
      } else if (type_of(child) == "string_content") {
        // A doubled brace stands for one.
        for (std::size_t brace; is_format && (brace = text_at(range).find_first_of("{}")) != npos;) {
          add_characters({range.start, range.start + brace + 1}, escapes, pieces);
          range.start = std::min(range.start + brace + 2, range.end);
        }
        add_characters(range, escapes, pieces);
      }
    }
    return make(Kind::string, range_of(node), pieces);
  }

  const Node* lower_call(TSNode node) {
    const TSNode arguments = field(node, "arguments");
    const Nodes values = type_of(arguments) == "argument_list" ? lower_children(arguments) : Nodes{lower(arguments)};
    return call(range_of(node), lower_field(node, "function"), values);
  }

  const Node* lower_function(TSNode node, const Node* body, std::string_view method = {}) {
    Nodes parameters;
    for (const TSNode each : children_of(field(node, "parameters"))) {
      if (!type_of(each).ends_with("_separator")) parameters.push_back(lower(each));
    }
    return closure(range_of(node), parameters, body, method);
  }

  const Node* lower_comparison(TSNode node) {
    const bool is_followed = children_of(node).size() == 2 && has_token(node, "==|!=|in|not in");
    if (!is_followed) return over_children(Kind::other, node);
    const Node* test =
        make(Kind::operation, range_of(node), lower_children(node), has_token(node, "==|!=") ? "==" : "in");
    return has_token(node, "!=|not in") ? negated(test) : test;
  }

  const Node* lower_if(TSNode node) {
    std::vector<TSNode> clauses = children_of(node);
    std::erase_if(clauses, [](TSNode clause) { return !type_of(clause).ends_with("_clause"); });
    clauses.insert(clauses.begin(), node);
    const Node* rest = make(Kind::other, range_of(node));
    for (auto clause = clauses.rbegin(); clause != clauses.rend(); ++clause) {
      rest = type_of(*clause) == "else_clause" ? lower(*clause)
                                               : conditional(range_of(*clause), lower_field(*clause, "condition"),
                                                             lower_field(*clause, "consequence"), rest);
    }
    return rest;
  }

  const Node* lower_match(TSNode node) {
    Nodes children{lower_field(node, "subject")};
    for (const TSNode clause : children_of(field(node, "body"))) {
      const TSNode pattern = children_of(clause).front();
      const Node* body = lower_field(clause, "consequence");
      const bool is_default = text_of(pattern) == "_" && !has_field(clause, "guard");
      children.push_back(choice_arm(is_default ? Nodes{} : Nodes{unwrap(pattern)}, body));
    }
    return make(Kind::choice, range_of(node), children);
  }

  const Node* lower_class(TSNode node) {
    const Node* name = lower_field(node, "name");
    Nodes members;
    for (TSNode member : children_of(field(node, "body"))) {
      if (type_of(member) == "decorated_definition") member = field(member, "definition");
      if (type_of(member) == "function_definition") {
        const std::string_view method = text_of(field(member, "name"));
        members.push_back(
            lower_function(member, lower_field(member, "body"), method == "__init__" ? name->text : method));
      } else {
        // Methods do not see the variables of the class.
        const Node* statement = lower(member);
        members.push_back(statement->kind == Kind::declare ? statement->children[1] : statement);
      }
    }
    return class_definition(range_of(node), name, members);
  }

  const Node* lower_comprehension(TSNode node) {
    const std::vector<TSNode> clauses = children_of(node);
    const Node* body = lower(clauses.front());
    for (auto clause = clauses.rbegin(); clause + 1 != clauses.rend(); ++clause) {
      body = type_of(*clause) == "for_in_clause"
                 ? make(Kind::loop, range_of(node), {lower_field(*clause, "left"), lower_field(*clause, "right"), body})
                 : make(Kind::branch, range_of(node), {lower(*clause), body});
    }
    // Its variables are its own.
    return call(range_of(node), closure(range_of(node), {}, body), {});
  }

  const Node* lower_import(TSNode node) {
    const Span range = range_of(node);
    const std::string_view from = text_of(field(node, "module_name"));
    const std::vector<TSNode> children = children_of(node);
    Nodes bindings;
    for (const TSNode child : std::span(children).subspan(from.empty() ? 0 : 1)) {
      if (type_of(child) == "wildcard_import") return make(Kind::import_all, range, {}, from);
      const bool has_alias = type_of(child) == "aliased_import";
      const std::string_view name = has_alias ? text_of(field(child, "name")) : *Split(text_of(child), '.');
      const Node* variable = make(Kind::name, range, {}, has_alias ? text_of(field(child, "alias")) : name);
      const Node* module = make(Kind::module, range, {}, from.empty() ? name : arena.join({from, ".", name}));
      bindings.push_back(make(Kind::declare, range, {variable, module}));
    }
    return make(Kind::other, range, bindings);
  }
};

}  // namespace

Parsed parse_python(const Input& input) {
  const ConcreteTree tree(Grammar::python, input.text, input.budget, input.where);
  return Python(input).lower_program(tree.root());
}

}  // namespace argvet::code
