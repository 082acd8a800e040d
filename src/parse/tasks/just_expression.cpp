#include "parse/tasks/just_expression.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet::tasks::just {
namespace {

constexpr std::string_view kQuotes = "'\"`";

/// The one or three quotes that `text` starts with.
std::string_view opening_quotes(std::string_view text) {
  return text.substr(0, text.starts_with(std::string(3, text.front())) ? 3 : 1);
}

/// Where the string that `text` starts with has its closing quotes.
std::size_t closing_quotes(std::string_view text) {
  const std::string_view quotes = opening_quotes(text);
  std::size_t at = quotes.size();
  while (at < text.size() && !text.substr(at).starts_with(quotes)) at += text[at] == '\\' && quotes[0] == '"' ? 2 : 1;
  return std::min(at, text.size());
}

std::size_t string_size(std::string_view text) {
  return std::min(closing_quotes(text) + opening_quotes(text).size(), text.size());
}

std::string unescaped(std::string_view body) {
  MappedText value;
  for (std::size_t at = 0; at < body.size();) {
    const std::size_t escape = std::min(body.find('\\', at), body.size());
    value.copy(body, {at, escape});
    if (escape == body.size()) break;
    at = body.substr(escape).starts_with("\\\n") ? escape + 2 : append_escape(value, body, escape);
  }
  return std::move(value.text);
}

}  // namespace

std::string_view Tokens::rest() {
  while (!rest_.empty() && contains(" \t\n\\#", rest_.front())) {
    rest_.remove_prefix(rest_.front() == '#' ? line_from(rest_, 0).end : 1);
  }
  return rest_;
}

bool Tokens::take(std::string_view token) {
  if (!rest().starts_with(token)) return false;
  rest_.remove_prefix(token.size());
  return true;
}

std::string_view Tokens::take_name() {
  if (at_end() || !is_name_start(rest_.front())) return {};
  const auto* end = std::ranges::find_if_not(rest_, [](char c) { return is_name_char(c) || c == '-'; });
  const std::string_view name = rest_.substr(0, static_cast<std::size_t>(end - rest_.begin()));
  rest_.remove_prefix(name.size());
  return name;
}

std::optional<std::string> Tokens::take_string() {
  // x"…" expands variables, and f"…" interpolates.
  const bool expands = rest().size() > 1 && contains("xf", rest_[0]) && contains("'\"", rest_[1]);
  rest_.remove_prefix(expands ? 1 : 0);
  if (rest_.empty() || !contains(kQuotes, rest_.front())) return std::nullopt;
  const std::string_view quotes = opening_quotes(rest_);
  const std::string_view body = rest_.substr(quotes.size(), closing_quotes(rest_) - quotes.size());
  rest_.remove_prefix(string_size(rest_));
  if (quotes[0] == '`' || (expands && body.find_first_of("$~{") != npos)) return unknown_value();
  return quotes[0] == '"' ? unescaped(body) : std::string(body);
}

std::size_t end_of_item(std::string_view text, std::size_t start) {
  int depth = 0;
  std::size_t at = start;
  while (at < text.size() && (text[at] != '\n' || depth > 0)) {
    const char c = text[at];
    depth += contains("([{", c) ? 1 : contains(")]}", c) ? -1 : 0;
    at += contains(kQuotes, c) ? string_size(text.substr(at))
          : c == '#'           ? line_from(text, at).size()
          : c == '\\'          ? 2
                               : 1;
  }
  return std::min(at, text.size());
}

std::string Evaluator::expression(Tokens& tokens) const {
  std::string result = tokens.rest().starts_with('/') ? "" : value(tokens);
  for (;; budget.spend_on_text(result.size() * 4, {})) {
    if (tokens.take("+")) {
      result += value(tokens);
    } else if (tokens.take("/")) {
      result += "/" + value(tokens);
    } else if (tokens.take("||") || tokens.take("&&")) {
      value(tokens);
      result = unknown_value();
    } else {
      return result;
    }
  }
}

std::string Evaluator::value(Tokens& tokens) const {
  const Budget::Level level(budget, {});
  budget.spend(2, {});
  if (std::optional<std::string> text = tokens.take_string()) return std::move(*text);
  if (tokens.take("(")) {
    std::string inner = expression(tokens);
    return tokens.take(")") ? inner : unknown_value();
  }
  const std::string_view name = tokens.take_name();
  if (name == "if") return conditional(tokens);
  if (name.empty()) {
    tokens.take(tokens.rest().substr(0, 1));
    return unknown_value();
  }
  if (!tokens.take("(")) return variable(name);
  std::vector<std::string> arguments;
  for (; !tokens.at_end() && !tokens.take(")"); tokens.take(",")) arguments.push_back(expression(tokens));
  return function(name, arguments);
}

std::string Evaluator::conditional(Tokens& tokens) const {
  const std::string left = expression(tokens);
  const std::string_view test = tokens.rest().substr(0, 2);
  tokens.take(test);
  const std::string right = expression(tokens);
  const auto branch = [&] {
    if (!tokens.take("{")) return value(tokens);
    std::string result = expression(tokens);
    tokens.take("}");
    return result;
  };
  std::string then = branch();
  tokens.take("else");
  std::string otherwise = branch();
  if (then != otherwise && (!is_known(left) || !is_known(right) || !is_one_of(test, "==|!="))) return unknown_value();
  return (left == right) == (test == "==") ? then : otherwise;
}

}  // namespace argvet::tasks::just
