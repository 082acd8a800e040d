#include "base/json/json.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "paths/glob.hpp"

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
  const auto is = [&](std::string_view pattern, std::size_t at) {
    return glob_matches(pattern, text.substr(at, kEscape));
  };
  for (std::size_t at = text.find('\\'); at != npos; at = text.find('\\', at + 2)) {
    if (!is(R"(\\u[dD][89a-fA-F]??)", at)) continue;
    if (is(R"(\\u?[89abAB]??)", at) && is(R"(\\u[dD][c-fC-F]??)", at + kEscape)) {
      at += kEscape;
    } else {
      text.replace(at, kEscape, "\\ufffd");
    }
  }
  return text;
}

}  // namespace argvet
