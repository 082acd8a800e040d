#include "programs/lines/awk_tree.hpp"

#include <iterator>

#include "programs/lines/text.hpp"
#include "programs/queries/text_scripts.hpp"

namespace argvet::lines {
namespace {

/// From the loosest to the tightest. Concatenation follows.
constexpr std::string_view kAwkOperators[] = {"||", "&&", "~ !~", "== != < <= > >="};
constexpr std::string_view kAwkFunctions = "length|substr|index|tolower|toupper|sub|gsub";

class AwkParser {
 public:
  AwkParser(std::string_view program, Budget& budget) : tokens_(awk_tokens(program)), budget_(budget) {}

  std::vector<AwkNode> rules() {
    std::vector<AwkNode> rules;
    while (skip_separators()) {
      AwkNode pattern = next() == "{" ? AwkNode{"1"} : expression();
      rules.push_back({"rule", {std::move(pattern), next() == "{" ? statement() : AwkNode{"print"}}});
    }
    return rules;
  }

 private:
  std::string_view next() const { return at_ < tokens_.size() ? tokens_[at_] : throw NotFollowed{}; }
  bool take(std::string_view token) { return next() == token && ++at_ > 0; }
  void expect(std::string_view token) {
    if (!take(token)) throw NotFollowed{};
  }
  /// Returns whether more follows.
  bool skip_separators() {
    while (at_ < tokens_.size() && is_one_of(tokens_[at_], ";|\n")) ++at_;
    return at_ < tokens_.size();
  }

  AwkNode statement() {
    const Budget::Level level(budget_, {});
    skip_separators();
    AwkNode node{next()};
    if (take("{")) {
      while (skip_separators(), !take("}")) node.children.push_back(statement());
    } else if (take("if")) {
      node.children = {primary(), statement()};
      if (skip_separators(); take("else")) node.children.push_back(statement());
    } else if (take("print") || take("printf")) {
      if (!is_one_of(next(), ";|\n|}")) node.children = list(true);
      if (node.children.size() == 1 && node.children[0].token == ",")
        node.children = std::vector(node.children[0].children);
      if (!is_one_of(next(), ";|\n|}")) throw NotFollowed{};
    } else if (!take("next") && !take("exit")) {
      return expression();
    }
    return node;
  }

  /// Within `print`, a `>` is no comparison.
  std::vector<AwkNode> list(bool is_printed) {
    std::vector<AwkNode> items;
    do {
      items.push_back(expression(is_printed));
    } while (take(","));
    return items;
  }

  AwkNode expression(bool is_printed = false) {
    const Budget::Level level(budget_, {});
    AwkNode left = binary(0, is_printed);
    if (take("=")) return {"=", {std::move(left), expression(is_printed)}};
    if (!take("?")) return left;
    AwkNode then = expression(is_printed);
    expect(":");
    return {"?", {std::move(left), std::move(then), expression(is_printed)}};
  }

  AwkNode binary(std::size_t precedence, bool is_printed) {
    if (precedence == std::size(kAwkOperators)) return concatenation();
    AwkNode left = binary(precedence + 1, is_printed);
    const std::string_view sign = next();
    if (!contains(concat({" ", kAwkOperators[precedence], " "}), concat({" ", sign, " "})) ||
        (is_printed && sign == ">"))
      return left;
    const Budget::Level level(budget_, {});
    ++at_;
    return {sign, {std::move(left), binary(precedence, is_printed)}};
  }

  AwkNode concatenation() {
    AwkNode joined{" ", {primary()}};
    while (contains("\"$(", next().front()) || (is_name_char(next().front()) && next() != "else"))
      joined.children.push_back(primary());
    return joined.children.size() == 1 ? std::move(joined.children[0]) : std::move(joined);
  }

  AwkNode primary() {
    const Budget::Level level(budget_, {});
    budget_.spend(cost::kRecord, {});
    const std::string_view token = next();
    ++at_;
    if (token == "$" || token == "!") return {token, {primary()}};
    if (token == "(" || (is_one_of(token, kAwkFunctions) && take("("))) {
      std::vector<AwkNode> items = next() == ")" ? std::vector<AwkNode>{} : list(false);
      expect(")");
      if (token == "(" && items.size() == 1) return std::move(items[0]);
      return {token == "(" ? "," : token, std::move(items)};
    }
    const bool is_quoted = token.size() > 1 && contains("\"/", token.front());
    const bool is_variable = is_name(token) &&
                             !is_one_of(token, "getline|in|for|while|do|function|func|delete|nextfile") &&
                             (next() != "(" || next().data() != token.data() + token.size());
    if (!is_quoted && !is_digits(token) && !is_variable) throw NotFollowed{};
    return {token};
  }

  std::vector<std::string_view> tokens_;
  std::size_t at_ = 0;
  Budget& budget_;
};

}  // namespace

std::vector<AwkNode> parse_awk(std::string_view program, Budget& budget) { return AwkParser(program, budget).rules(); }

}  // namespace argvet::lines
