#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "parse/embedded/lowering.hpp"

namespace argvet::code {
namespace {

class Perl final : public Lowering {
 public:
  Perl(const Input& input, TSNode root) : Lowering(input) {
    pair_here_documents(root, "heredoc_token|command_heredoc_token", "heredoc_content");
  }

 private:
  const Node* lower_by_type(TSNode node, std::string_view type) override {
    const Span range = range_of(node);
    if (type == "scalar" || type == "array" || type == "hash") return lower_variable(node, text_at(range).front());
    if (type == "number") return make(Kind::number, range);
    if (type == "string_literal") return lower_string(node, Escapes::quotes);
    if (type == "interpolated_string_literal") return lower_string(node, Escapes::all);
    if (type == "autoquoted_bareword") return make(Kind::string, range, {make(Kind::verbatim, range)});
    if (type == "method_call_expression") return lower_method_call(node);
    if (type == "coderef_call_expression") return call_with(node, lower(children_of(node).front()));
    if (type.ends_with("_call_expression")) return lower_call(node, field(node, "function"));
    if (type == "bareword" || type == "function") return lower_call(node, node);
    if (type == "list_expression" || type == "anonymous_array_expression") return over_children(Kind::list, node);
    if (type == "anonymous_hash_expression") return lower_hash(node);
    if (type == "assignment_expression") return lower_assignment(node);
    if (type == "variable_declaration")
      return make(Kind::declare, range, {lower_targets(node), make(Kind::other, range)});
    if (is_one_of(type, "binary_expression|lowprec_logical_expression|equality_expression")) return lower_binary(node);
    if (is_one_of(type, "unary_expression|logical_not_expression"))
      return lower_negation(node, children_of(node).back());
    if (is_one_of(type, "expression_statement|parenthesized_expression|localization_expression")) return unwrap(node);
    if (type == "hash_element_expression") return lower_element(node, '$', "key");
    if (type == "array_element_expression") return lower_element(node, '@', "index");
    if (type == "preinc_expression" || type == "postinc_expression")
      return make(Kind::assign, range, {unwrap(node), make(Kind::other, range)});
    return lower_quoted(node, type, range);
  }

  const Node* lower_quoted(TSNode node, std::string_view type, Span range) {
    if (type == "command_string") return backticks(lower_string(node, Escapes::all));
    if (type == "quoted_word_list") return lower_words(field(node, "content"));
    if (type == "fileglob_expression")
      return make(Kind::call, range, {make(Kind::module, range, {}, "glob"), lower_string(node, Escapes::all)});
    if (type == "heredoc_token") return lower_here_document(node);
    if (type == "command_heredoc_token") return backticks(lower_here_document(node));
    if (type == "substitution_regexp" && contains(text_of(field(node, "modifiers")), 'e')) {
      const std::vector<TSNode> parts = children_of(node);
      return evaluated(make(Kind::verbatim, range_of(parts[parts.size() < 2 ? 0 : parts.size() - 2])));
    }
    if (type == "eval_expression") return evaluated(unwrap(node));
    return lower_statement(node, type, range);
  }

  const Node* lower_statement(TSNode node, std::string_view type, Span range) {
    if (is_one_of(type, "conditional_statement|elsif")) {
      const TSNode last = children_of(node).back();
      const Node* otherwise = is_one_of(type_of(last), "elsif|else") ? lower(last) : make(Kind::other, range);
      return conditional(range, lower_condition(node), lower_field(node, "block"), otherwise);
    }
    if (type == "postfix_conditional_expression")
      return conditional(range, lower_condition(node), lower(children_of(node).front()), make(Kind::other, range));
    if (type == "conditional_expression")
      return conditional(range, lower_field(node, "condition"), lower_field(node, "consequent"),
                         lower_field(node, "alternative"));
    if (type == "for_statement") return lower_loop(node, field(node, "block"));
    if (type == "postfix_for_expression") return lower_loop(node, children_of(node).front());
    if (type == "map_grep_expression") return lower_loop(node, field(node, "callback"));
    if (is_one_of(type, "loop_statement|cstyle_for_statement|postfix_loop_expression|try_statement"))
      return over_children(Kind::branch, node);
    if (type == "return_expression") return make(Kind::result, range, {unwrap(node)});
    if (type == "anonymous_subroutine_expression") return lower_function(node, {});
    if (type == "subroutine_declaration_statement") {
      const std::string_view name = text_of(field(node, "name"));
      return make(Kind::declare, range, {make(Kind::name, range, {}, name), lower_function(node, name)});
    }
    if (type == "mandatory_parameter") return unwrap(node);
    return over_children(Kind::other, node);
  }

  /// `$name` and `${name}` are both the name "$name". What is dereferenced is not followed.
  const Node* lower_variable(TSNode node, char sigil) {
    const std::vector<TSNode> inner = children_of(node);
    if (inner.size() != 1 || type_of(inner.front()) != "varname" || ts_node_named_child_count(inner.front()) > 0)
      return over_children(Kind::other, node);
    return make(Kind::name, range_of(node), {}, arena.join({{&sigil, 1}, text_of(inner.front())}));
  }

  const Node* lower_element(TSNode node, char sigil, std::string_view key) {
    const TSNode container = children_of(node).front();
    const Node* whole =
        type_of(container) == "container_variable" ? lower_variable(container, sigil) : lower(container);
    return make(Kind::index, range_of(node), {whole, lower_field(node, key)});
  }

  const Node* with_variables(TSNode node, Span inside, Escapes escapes) {
    std::vector<TSNode> variables = children_of(node);
    std::erase_if(variables, [](TSNode each) {
      return is_one_of(type_of(each), "escape_sequence|escaped_delimiter|heredoc_end");
    });
    return interpolated(inside, inside, variables, escapes);
  }

  const Node* lower_string(TSNode node, Escapes escapes) {
    const TSNode content = field(node, "content");
    if (ts_node_is_null(content)) return make(Kind::string, range_of(node));
    return make(Kind::string, range_of(node), {with_variables(content, range_of(content), escapes)});
  }

  const Node* lower_here_document(TSNode opening) {
    const TSNode body = here_document_body(opening);
    const std::vector<TSNode> parts = children_of(body);
    if (parts.empty()) return make(Kind::other, range_of(opening));
    return with_variables(body, {ts_node_start_byte(body), ts_node_start_byte(parts.back())},
                          text_of(opening).ends_with('\'') ? Escapes::none : Escapes::all);
  }

  const Node* lower_words(TSNode content) {
    constexpr std::string_view kBlanks = " \t\r\n";
    const Span range = range_of(content);
    const std::string_view list = text.substr(0, range.end);
    Nodes words;
    for (std::size_t at = range.start; (at = list.find_first_not_of(kBlanks, at)) != npos;) {
      const Span word{at, std::min(list.find_first_of(kBlanks, at), range.end)};
      words.push_back(make(Kind::string, word, {make(Kind::verbatim, word)}));
      at = word.end;
    }
    return make(Kind::list, range, words);
  }

  const Node* lower_hash(TSNode node) {
    if (range_of(hash_before_key_).end == ts_node_start_byte(node) && !ts_node_is_null(hash_before_key_)) {
      const Span key{ts_node_start_byte(node) + 1, ts_node_end_byte(node) - 1};
      const Node* name = is_name(text_at(key)) ? make(Kind::string, key, {make(Kind::verbatim, key)}) : unwrap(node);
      return make(Kind::index, {range_of(hash_before_key_).start, key.end + 1}, {unwrap(hash_before_key_), name});
    }
    const Node* list = unwrap(node);
    Nodes pairs;
    for (std::size_t at = 0; list->kind == Kind::list && at + 1 < list->children.size(); at += 2) {
      pairs.push_back(make(Kind::pair, list->range, {list->children[at + 1]}, key_of((*list)[at])));
    }
    return pairs.empty() ? make(Kind::other, list->range, {list}) : make(Kind::record, range_of(node), pairs);
  }

  /// `File::Path` is the member `Path` of `File`. `CORE::system` is `system`.
  const Node* qualified_name(TSNode node) {
    std::string_view name = text_of(node);
    if (name.starts_with('&')) name.remove_prefix(1);
    const Node* result = nullptr;
    for (const std::string_view part : Split(name, ':')) {
      if (part.empty() || part == "CORE") continue;
      result = result == nullptr ? make(Kind::name, range_of(node), {}, part)
                                 : make(Kind::member, range_of(node), {result}, part);
    }
    return result != nullptr ? result : make(Kind::other, range_of(node));
  }

  Nodes arguments_of(TSNode node) {
    if (type_of(node) == "func1op_call_expression") return lower_children(node);
    const TSNode arguments = field(node, "arguments");
    if (ts_node_is_null(arguments)) return {};
    if (const TSNode second = ts_node_named_child(node, 1); type_of(second) == "indirect_object")
      hash_before_key_ = second;
    return type_of(arguments) == "list_expression" ? lower_children(arguments) : Nodes{lower(arguments)};
  }

  const Node* call_with(TSNode node, const Node* callee) { return call(range_of(node), callee, arguments_of(node)); }

  /// A function that changes an array becomes a method of it.
  const Node* lower_call(TSNode node, TSNode function) {
    const Span range = range_of(node);
    const std::string_view name = text_of(function);
    if (!is_one_of(name, "push|pop|shift|unshift|splice")) return call_with(node, qualified_name(function));
    Nodes children = arguments_of(node);
    if (children.empty()) children.push_back(make(Kind::name, range, {}, in_function_ ? "@_" : "@ARGV"));
    children.front() = make(Kind::member, range, {children.front()}, name);
    return make(Kind::call, range, children);
  }

  const Node* lower_method_call(TSNode node) {
    const TSNode invocant = field(node, "invocant");
    const Node* owner = type_of(invocant) == "bareword" ? qualified_name(invocant) : lower(invocant);
    return call_with(node, make(Kind::member, range_of(node), {owner}, text_of(field(node, "method"))));
  }

  const Node* evaluated(const Node* code) {
    return make(Kind::call, code->range, {make(Kind::module, code->range, {}, "eval"), maybe_block(code)});
  }
  /// `eval { … }` may be cut short.
  const Node* maybe_block(const Node* code) { return code->kind == Kind::other ? maybe(code) : code; }

  const Node* lower_targets(TSNode declaration) {
    return has_field(declaration, "variable") ? lower_field(declaration, "variable")
                                              : over_children(Kind::list, declaration);
  }

  const Node* lower_assignment(TSNode node) {
    if (type_of(field(node, "operator")) != "=") return lower_update(node, Kind::assign);
    const TSNode left = field(node, "left");
    const bool declares = type_of(left) == "variable_declaration";
    const Node* target = declares ? lower_targets(left) : lower(left);
    const Node* value = lower_field(node, "right");
    if (target->kind == Kind::list || target->text.starts_with('@')) value = make(Kind::list, value->range, {value});
    return make(declares ? Kind::declare : Kind::assign, range_of(node), {target, value});
  }

  const Node* lower_binary(TSNode node) {
    const bool edits = is_one_of(type_of(field(node, "right")), "substitution_regexp|transliteration_expression");
    return edits && type_of(field(node, "operator")) == "=~" ? over_fields(Kind::assign, node, "left", "right")
                                                             : lower_operation(node);
  }

  const Node* lower_condition(TSNode node) {
    const Node* condition = lower_field(node, "condition");
    return has_token(node, "unless") ? negated(condition) : condition;
  }

  const Node* lower_loop(TSNode node, TSNode body) {
    const Span range = range_of(node);
    const Node* target =
        has_field(node, "variable") ? lower_field(node, "variable") : make(Kind::name, range, {}, "$_");
    return make(Kind::loop, range, {target, make(Kind::list, range, {lower_field(node, "list")}), lower(body)});
  }

  const Node* lower_function(TSNode node, std::string_view name) {
    Nodes parameters;
    for (const TSNode child : children_of(node)) {
      if (type_of(child) == "signature") parameters = lower_children(child);
    }
    const bool was_in_function = std::exchange(in_function_, true);
    const Node* body = lower_field(node, "body");
    in_function_ = was_in_function;
    return closure(range_of(node), parameters, body, name);
  }

  bool in_function_ = false;
  /// The grammar takes `f($hash{key})` for a call with the file handle `$hash` and the argument `{key}`.
  TSNode hash_before_key_{};
};

}  // namespace

Parsed parse_perl(const Input& input) {
  const ConcreteTree tree(Grammar::perl, input.text, input.budget, input.where);
  return Perl(input, tree.root()).lower_program(tree.root(), Hoisting::functions_first);
}

}  // namespace argvet::code
