#include "rules/packs/http/graphql.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet {
namespace {

/// Takes the next name or sign. JSON's escapes of white space are white space.
std::string_view take_graphql_token(std::string_view& text) {
  for (text = trim(text); text.size() > 1 && text[0] == '\\'; text = trim(text))
    text.remove_prefix(contains("nrt", text[1]) ? 2 : 1);
  const std::string_view token = text.substr(0, std::max<std::size_t>(leading_name(text).size(), 1));
  text.remove_prefix(token.size());
  return token;
}

/// Takes an operation from after its keyword. A field counts at the top, and below that if it has arguments.
void take_mutation(std::string_view& text, std::vector<std::string_view>& fields) {
  int braces = 0;
  int parentheses = 0;
  for (std::string_view token, last; !(token = take_graphql_token(text)).empty(); last = token) {
    const bool follows_field = parentheses == 0 && braces > 0 && is_name(last) && token != ":";
    if (follows_field && (braces == 1 || token == "(")) fields.push_back(last);
    parentheses += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (parentheses != 0) continue;
    braces += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    if (braces <= 0 && is_one_of(token, "}|\"")) return;
  }
}

}  // namespace

std::vector<std::string_view> mutations_in(std::string_view body) {
  std::vector<std::string_view> fields;
  for (std::string_view token, last = "="; !(token = take_graphql_token(body)).empty(); last = token) {
    if (token == "mutation" && is_one_of(last, "=|\"|}")) take_mutation(body, fields);
  }
  return fields;
}

}  // namespace argvet
