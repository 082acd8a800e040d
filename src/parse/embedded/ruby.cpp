
#include "base/text.hpp"
#include "parse/embedded/lowering.hpp"

namespace argvet::code {
namespace {

class Ruby final : public Lowering {
 public:
  Ruby(const Input& input, TSNode root) : Lowering(input) {
    pair_here_documents(root, "heredoc_beginning", "heredoc_body");
  }

 private:
  const Node* lower_by_type(TSNode node, std::string_view type) override {
    const Span range = range_of(node);
    if (is_one_of(type, "identifier|constant|instance_variable|class_variable|global_variable|hash_key_symbol"))
      return make(Kind::name, range, {}, text_at(range));
    if (type == "integer") return make(Kind::number, range);
    if (type == "call") return lower_call(node);
    if (type == "string") return lower_string(node, !text_at(range).starts_with('\'') && !starts_with(node, "%q"));
    if (type == "pair") return lower_pair(node);
    if (type == "hash") return over_children(Kind::record, node);
    if (type == "assignment") return over_fields(Kind::assign, node, "left", "right");
    if (type == "operator_assignment") return lower_update(node, Kind::assign);
    if (type == "binary") return type_of(field(node, "operator")) == "<<" ? lower_append(node) : lower_operation(node);
    if (type == "unary") return lower_negation(node, field(node, "operand"));
    if (type == "simple_symbol") return make(Kind::string, range, {make(Kind::verbatim, {range.start + 1, range.end})});
    if (type == "subshell") return backticks(lower_string(node, true));
    if (type == "string_array") return lower_words(node);
    if (type == "heredoc_beginning") return lower_here_document(node);
    if (type == "chained_string") return over_children(Kind::string, node);
    if (type == "true" || type == "false") return make(Kind::module, range, {}, type);
    if (type == "element_reference")
      return over_children(children_of(node).size() == 2 ? Kind::index : Kind::other, node);
    if (type == "scope_resolution") {
      if (!has_field(node, "scope")) return lower_field(node, "name");
      return make(Kind::member, range, {lower_field(node, "scope")}, text_of(field(node, "name")));
    }
    if (is_one_of(type, "parenthesized_statements|interpolation|in|pattern")) return unwrap(node);
    if (is_one_of(type, "array|left_assignment_list|right_assignment_list|destructured_parameter"))
      return over_children(Kind::list, node);
    if (is_one_of(type, "splat_argument|hash_splat_argument|splat_parameter"))
      return make(Kind::spread, range, {unwrap(node)});
    if (is_one_of(type, "optional_parameter|keyword_parameter"))
      return over_fields(Kind::declare, node, "name", "value");
    if (type == "block" || type == "do_block") return lower_function(node, field(node, "body"));
    if (type == "lambda") return lower_function(node, field(field(node, "body"), "body"));
    return lower_statement(node, type, range);
  }

  const Node* lower_statement(TSNode node, std::string_view type, Span range) {
    if (is_one_of(type, "if|elsif|conditional|unless|if_modifier|unless_modifier")) {
      const Node* condition = lower_field(node, "condition");
      return conditional(range, type.starts_with("unless") ? negated(condition) : condition,
                         lower_field(node, type.ends_with("_modifier") ? "body" : "consequence"),
                         lower_field(node, "alternative"));
    }
    if (type == "case") return lower_case_statement(node);
    if (is_one_of(type, "while|until|while_modifier|until_modifier|rescue|rescue_modifier|in_clause"))
      return over_children(Kind::branch, node);
    if (type == "begin" || type == "body_statement") return make(Kind::other, range, guarded_statements(node));
    if (type == "for")
      return make(Kind::loop, range,
                  {lower_field(node, "pattern"), lower_field(node, "value"), lower_field(node, "body")});
    if (type == "return") {
      const std::vector<TSNode> values = children_of(node);
      return make(Kind::result, range, {values.empty() ? make(Kind::other, range) : unwrap(values.front())});
    }
    if (type == "method" || type == "singleton_method") {
      const Node* name = lower_field(node, "name");
      const std::string_view called = name->text == "initialize" ? "new" : text_of(field(node, "name"));
      return make(Kind::declare, range, {name, lower_function(node, field(node, "body"), called)});
    }
    if (is_one_of(type, "class|module|singleton_class"))
      return class_definition(range, lower_field(node, "name"), {lower_field(node, "body")});
    return over_children(Kind::other, node);
  }

  bool starts_with(TSNode node, std::string_view prefix) const { return text_of(node).starts_with(prefix); }

  /// The statements before a `rescue` or an `ensure` may be cut short.
  Nodes guarded_statements(TSNode node) {
    Nodes statements;
    for (const TSNode child : children_of(node)) {
      if (is_one_of(type_of(child), "rescue|ensure")) statements = {make(Kind::branch, range_of(node), statements)};
      statements.push_back(lower(child));
    }
    return statements;
  }

  const Node* lower_string(TSNode node, bool interpolates) {
    std::vector<TSNode> parts = children_of(node);
    std::erase_if(parts, [](TSNode part) { return type_of(part) == "heredoc_end"; });
    if (parts.empty()) return make(Kind::string, range_of(node));
    const Span inside{ts_node_start_byte(parts.front()), ts_node_end_byte(parts.back())};
    std::erase_if(parts, [](TSNode part) { return type_of(part) != "interpolation"; });
    return interpolated(range_of(node), inside, parts, interpolates ? Escapes::all : Escapes::quotes);
  }

  const Node* lower_words(TSNode node) {
    Nodes words;
    for (const TSNode word : children_of(node)) words.push_back(lower_string(word, starts_with(node, "%W")));
    return make(Kind::list, range_of(node), words);
  }

  const Node* lower_here_document(TSNode opening) {
    const Node* body = lower_string(here_document_body(opening), !text_of(opening).ends_with('\''));
    return text_of(opening).ends_with('`') ? backticks(body) : body;
  }

  const Node* lower_call(TSNode node) {
    const Span range = range_of(node);
    const std::string_view method = text_of(field(node, "method"));
    Nodes children = lower_children(field(node, "arguments"));
    if (has_field(node, "block")) children.push_back(lower_field(node, "block"));
    return call(range,
                has_field(node, "receiver") ? make(Kind::member, range, {lower_field(node, "receiver")}, method)
                                            : make(Kind::name, range, {}, method),
                children);
  }

  /// `list << item`
  const Node* lower_append(TSNode node) {
    const Node* push = make(Kind::member, range_of(node), {lower_field(node, "left")}, "push");
    return make(Kind::call, range_of(node), {push, lower_field(node, "right")});
  }

  /// The last statement gives the value.
  const Node* lower_function(TSNode node, TSNode body, std::string_view method = {}) {
    const Span range = range_of(node);
    const bool is_list = is_one_of(type_of(body), "body_statement|block_body");
    Nodes statements = is_list ? guarded_statements(body) : Nodes{lower(body)};
    if (!statements.empty()) statements.back() = make(Kind::result, range, {statements.back()});
    return closure(range, lower_children(field(node, "parameters")), make(Kind::other, range, statements), method);
  }

  const Node* lower_case_statement(TSNode node) {
    Nodes children{lower_field(node, "value")};
    for (const TSNode clause : children_of(node)) {
      if (type_of(clause) == "else") children.push_back(choice_arm({}, lower(clause)));
      if (type_of(clause) != "when") continue;
      Nodes values;
      for (const TSNode each : children_of(clause)) {
        if (type_of(each) == "pattern") values.push_back(lower(each));
      }
      children.push_back(choice_arm(values, lower_field(clause, "body")));
    }
    return make(Kind::choice, range_of(node), children);
  }
};

}  // namespace

Parsed parse_ruby(const Input& input) {
  const ConcreteTree tree(Grammar::ruby, input.text, input.budget, input.where);
  return Ruby(input, tree.root()).lower_program(tree.root());
}

}  // namespace argvet::code
