#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "parse/embedded/tokens.hpp"

// Finds the calls, assignments and blocks among the tokens of Ruby or Perl, and passes over the rest.
namespace argvet::code {
namespace {

using Type = Token::Type;

constexpr std::string_view kModifiers = "if|unless|while|until|and|or|rescue|for|foreach";
constexpr std::string_view kClauses = "else|elsif|when|rescue|ensure";
constexpr std::string_view kWordOperators = "do|end|then|else|elsif|in|eq|ne|lt|gt|le|ge|cmp|x";

class Parser {
 public:
  Parser(Dialect& dialect, Span range)
      : dialect_(dialect), ruby_(dialect.is_ruby), tokens_(tokens_of(dialect, range)) {}

  /// Takes `closer` too. Each clause of a block may or may not run.
  Nodes statements(std::string_view closer) {
    Nodes clauses;
    Nodes nodes;
    while (!at_end(closer)) {
      const std::size_t start = at_;
      if (ruby_ && peek().type == Type::name && is_one_of(peek().text, kClauses)) {
        clauses.push_back(make(Kind::branch, at_++, std::exchange(nodes, {})));
      } else if (const Node* node = statement()) {
        nodes.push_back(node);
      }
      if (at_ == start) ++at_;
    }
    if (clauses.empty()) return nodes;
    clauses.push_back(make(Kind::branch, at_ - 1, nodes));
    return clauses;
  }

 private:
  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  bool take(std::string_view text) {
    const bool found = peek().is(text);
    if (found) ++at_;
    return found;
  }
  bool at_end(std::string_view closer) {
    if (peek().type != Type::end) return take(closer);
    if (closer.size() == 1) dialect_.is_broken = true;
    return true;
  }
  /// A node from the token at `first` to the last one taken. Absent children become empty ones.
  const Node* make(Kind kind, std::size_t first, Nodes children = {}, std::string_view label = {}) const {
    const std::size_t start = tokens_[first].range.start;
    const Span range{start, at_ > first ? tokens_[at_ - 1].range.end : start};
    for (const Node*& child : children) child = child != nullptr ? child : dialect_.make(Kind::other, range);
    return dialect_.make(kind, range, children, label);
  }
  void skip_line_ends() {
    while (ruby_ && peek().is(";")) ++at_;
  }

  const Node* statement() {
    const std::size_t first = at_;
    const bool is_block = !ruby_ && is_one_of(peek().text, "if|unless|elsif|else|while|until|for|foreach|sub|{");
    const Node* node = expression();
    while (node != nullptr && !is_block && peek().type == Type::name && is_one_of(peek().text, kModifiers)) {
      const std::string_view word = tokens_[at_++].text;
      const Node* other = expression();
      if (word.starts_with("for")) {
        node = make(Kind::loop, first, {make(Kind::name, first, {}, "$_"), other, node});
      } else {
        if (is_one_of(word, "and|or|rescue")) std::swap(node, other);
        node = make(Kind::other, first, {other, make(Kind::branch, first, {node})});
      }
    }
    return node;
  }

  /// Null if no expression starts here.
  const Node* expression() {
    const Budget::Level level(dialect_.budget, dialect_.where);
    const std::size_t first = at_;
    if (ruby_ && peek().type == Type::name && peek(1).is(":") && !peek(1).after_blank) {
      at_ += 2;
      return make(Kind::pair, first, {right_side()}, tokens_[first].text);
    }
    const bool declares = !ruby_ && (take("my") || take("our") || take("local"));
    const Node* left = sum();
    if (left == nullptr) return nullptr;
    if (take("=")) {
      const Node* value = right_side();
      if (!ruby_ && (left->text.starts_with('@') || left->kind == Kind::list)) value = make(Kind::list, first, {value});
      return make(declares ? Kind::declare : Kind::assign, first, {left, value});
    }
    if (declares) return make(Kind::declare, first, {left, nullptr});
    if (take("=>")) return make(Kind::pair, first, {right_side()}, dialect_.key_of(*left));
    if (take(ruby_ ? "+=" : ".="))
      return make(Kind::assign, first, {left, make(Kind::operation, first, {left, right_side()}, "+")});
    if (ruby_ && take("<<")) return make(Kind::call, first, {make(Kind::member, first, {left}, "push"), right_side()});
    const bool is_edited = peek().is("=~") && peek(1).node != nullptr && peek(1).node->text == "s";
    if (is_edited || take("||=") || take("&&=") || take("//=") || take("-="))
      return make(Kind::assign, first, {left, make(Kind::other, first, {right_side()})});
    return other_operations(first, left);
  }

  const Node* right_side() {
    skip_line_ends();
    return expression();
  }

  const Node* other_operations(std::size_t first, const Node* left) {
    Nodes operands{left};
    bool is_choice = true;
    while (peek().type == Type::mark ? !contains(",;()[]{}", peek().text.front()) && !peek().is("|")
                                     : !ruby_ && peek().type == Type::name && is_one_of(peek().text, "eq|ne|x|cmp")) {
      is_choice = is_choice && (peek().is("||") || peek().is("//"));
      const std::size_t sign = at_++;
      operands.push_back(make(Kind::branch, sign, {sum()}));
    }
    return operands.size() == 1 ? left : make(is_choice ? Kind::operation : Kind::other, first, operands, "or");
  }

  const Node* sum() {
    const std::size_t first = at_;
    Nodes operands{with_suffixes()};
    while (operands.front() != nullptr && take(ruby_ ? "+" : ".")) {
      skip_line_ends();
      operands.push_back(with_suffixes());
    }
    return operands.size() == 1 ? operands.front() : make(Kind::operation, first, operands, "+");
  }

  /// Takes `closer` too.
  Nodes items(std::string_view closer) {
    Nodes nodes;
    while (!at_end(closer)) {
      const std::size_t start = at_;
      if (const Node* node = statement()) nodes.push_back(node);
      if (at_ == start) ++at_;
    }
    return nodes;
  }

  /// Whether arguments without parentheses follow.
  bool starts_arguments() const {
    const Token& next = peek();
    if (next.type == Type::name) return !is_one_of(next.text, kModifiers) && !is_one_of(next.text, kWordOperators);
    if (next.type == Type::literal) return true;
    return next.after_blank && (next.is("[") || (next.is("*") && !peek(1).after_blank));
  }

  const Node* call_of(std::size_t first, const Node* callee) {
    Nodes nodes;
    if (take("(")) {
      nodes = items(")");
    } else if (starts_arguments()) {
      do nodes.push_back(right_side());
      while (take(","));
    }
    if (ruby_ && (peek().is("{") || peek().is("do"))) {
      const std::size_t opening = at_++;
      const Node* parameters = names_until(take("|") ? "|" : "");
      const Node* body = make(Kind::other, opening, statements(tokens_[opening].is("{") ? "}" : "end"));
      nodes.push_back(make(Kind::function, opening, {parameters, body}));
    }
    if (!ruby_ && !nodes.empty() && is_one_of(callee->text, "push|pop|shift|unshift|splice")) {
      nodes.front() = make(Kind::member, first, {nodes.front()}, callee->text);
    } else {
      nodes.insert(nodes.begin(), callee);
    }
    return make(Kind::call, first, nodes);
  }

  /// A list of the names before `closer`, which is taken too.
  const Node* names_until(std::string_view closer) {
    const std::size_t first = at_;
    Nodes names;
    while (!closer.empty() && peek().type != Type::end && !take(closer)) {
      const Token& token = tokens_[at_++];
      if (token.type == Type::name) names.push_back(make(Kind::name, at_ - 1, {}, token.text));
    }
    return make(Kind::list, first, names);
  }

  const Node* with_suffixes() {
    const std::size_t first = at_;
    const Node* node = primary();
    while (node != nullptr) {
      const bool is_method = ruby_ ? peek().is(".") || peek().is("&.") : peek().is("->");
      const bool is_variable = !ruby_ && tokens_[first].text.starts_with('$');
      if ((is_method || peek().is("::")) && peek(1).type == Type::name) {
        at_ += 2;
        node = make(Kind::member, first, {node}, tokens_[at_ - 1].text);
        if (is_method || peek().is("(") || starts_arguments()) node = call_of(first, node);
      } else if (is_method) {
        ++at_;
      } else if (!peek().after_blank && (peek().is("[") || (is_variable && peek().is("{")))) {
        node = make(Kind::index, first, {node, key()});
      } else {
        break;
      }
    }
    return node;
  }

  const Node* key() {
    const std::size_t first = at_;
    if (take("{") && peek(1).is("}") && is_name(peek().text)) {
      at_ += 2;
      return dialect_.make(Kind::verbatim, tokens_[first + 1].range);
    }
    const Nodes keys = items(at_ == first && take("[") ? "]" : "}");
    return keys.size() == 1 ? keys.front() : make(Kind::other, first, keys);
  }

  const Node* primary() {
    const Budget::Level level(dialect_.budget, dialect_.where);
    const std::size_t first = at_;
    const Token& token = peek();
    if (token.type == Type::literal) return tokens_[at_++].node;
    if (take("(")) {
      const Nodes inner = items(")");
      return inner.size() == 1 && (first == 0 || !tokens_[first - 1].is("my")) ? inner.front()
                                                                               : make(Kind::list, first, inner);
    }
    if (take("[")) return make(Kind::list, first, items("]"));
    if (take("{")) {
      const Nodes inner = statements("}");
      const bool has_pairs = !inner.empty() && inner.front()->kind == Kind::pair;
      return make(has_pairs ? Kind::record : Kind::branch, first, inner);
    }
    if (take("*")) return make(Kind::spread, first, {with_suffixes()});
    if (take("!") || take("-") || take("\\") || take("&")) return make(Kind::other, first, {with_suffixes()});
    if (token.type != Type::name || token.is("end")) return nullptr;
    ++at_;
    if (const Node* block = ruby_ ? ruby_block(first) : perl_block(first)) return block;
    const Node* name = make(Kind::name, first, {}, token.text);
    const bool is_call = peek().is("(") || starts_arguments() || (!ruby_ && is_one_of(token.text, "shift|getcwd|cwd"));
    return is_name_start(token.text.front()) && is_call ? call_of(first, name) : name;
  }

  /// A definition that anything may call.
  const Node* definition(std::size_t first, std::string_view name, const Node* parameters, const Nodes& body) const {
    const Node* variable = make(Kind::name, first, {}, name);
    const Node* function = make(Kind::function, first, {parameters, make(Kind::other, first, body)});
    return make(Kind::other, first, {make(Kind::declare, first, {variable, function}), variable});
  }

  const Node* ruby_block(std::size_t first) {
    const std::string_view word = tokens_[first].text;
    if (word == "def") {
      if (peek(1).is(".") && peek(2).type == Type::name) at_ += 2;
      const std::string_view name = peek().text;
      if (peek().type != Type::end) ++at_;
      const Node* parameters = names_until(take("(") ? ")" : ";");
      return definition(first, name, parameters, statements("end"));
    }
    if (word == "for") {
      const Node* names = names_until("in");
      const Node* list = sum();
      const Node* target = names->children.size() == 1 ? names->children.front() : names;
      return make(Kind::loop, first, {target, list, make(Kind::other, first, statements("end"))});
    }
    if (!is_one_of(word, "if|unless|while|until|case|begin|class|module")) return nullptr;
    return make(Kind::branch, first, statements("end"));
  }

  const Node* perl_block(std::size_t first) {
    const std::string_view word = tokens_[first].text;
    if (word == "use" || word == "no") return make(Kind::other, first, {names_until(";")});
    if (word == "sub") {
      const std::string_view name = peek().type == Type::name ? tokens_[at_++].text : "";
      const Node* parameters = names_until("{");
      return definition(first, name, parameters, statements("}"));
    }
    if (word == "for" || word == "foreach") {
      take("my");
      const Node* target = make(Kind::name, first, {}, peek().type == Type::name ? tokens_[at_++].text : "$_");
      const Node* list = make(Kind::list, first, {primary()});
      return make(Kind::loop, first, {target, list, make(Kind::other, first, take("{") ? statements("}") : Nodes{})});
    }
    return is_one_of(word, "if|unless|elsif|while|until") ? make(Kind::other, first, {primary()}) : nullptr;
  }

  Dialect& dialect_;
  bool ruby_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
};

const Node* parse_all(Dialect dialect) {
  const Node* root = parse_tokens(dialect, {0, dialect.text.size()});
  return dialect.is_broken ? nullptr : root;
}

}  // namespace

const Node* parse_tokens(Dialect& dialect, Span range) {
  const Budget::Level level(dialect.budget, dialect.where);
  const Nodes nodes = Parser(dialect, range).statements("");
  return nodes.size() == 1 ? nodes.front() : dialect.make(Kind::other, range, nodes);
}

const Node* parse_ruby(const Input& input) { return parse_all({{input}, true}); }

const Node* parse_perl(const Input& input) { return parse_all({{input}, false}); }

}  // namespace argvet::code
