#include "base/json/json.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace argvet {

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string dump_ascii(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

std::string json_string(std::string_view text) { return dump(text); }

std::string with_whole_characters(std::string_view json) {
  constexpr std::size_t kEscape = 6;
  std::string text = Json::parse(dump(json));
  // Whether the escape of a surrogate stands there, with one of these as its second digit.
  const auto is = [&](std::string_view digits, std::size_t at) {
    const std::string escape = lower_case(text.substr(at, kEscape));
    return escape.size() == kEscape && text[at + 1] == 'u' && escape.starts_with("\\ud") && contains(digits, escape[3]);
  };
  for (std::size_t at = text.find('\\'); at != npos; at = text.find('\\', at + 2)) {
    if (!is("89abcdef", at)) continue;
    if (is("89ab", at) && is("cdef", at + kEscape)) {
      at += kEscape;
    } else {
      text.replace(at, kEscape, "\\ufffd");
    }
  }
  return text;
}

}  // namespace argvet
