#include "hosts/common/settings.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/span.hpp"
#include "base/text.hpp"

namespace argvet {

bool is_blank_settings(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  return trim(text).empty() || trim(text) == kByteOrderMark;
}

Json parse_settings(std::string_view text, bool allow_comments) {
  if (is_blank_settings(text)) return Json::object();
  if (contains(text, '\0')) throw SettingsError("holds a NUL byte, as UTF-16 does; it must be UTF-8");
  constexpr int kMostDepth = 100;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kMostDepth) throw SettingsError("is nested too deeply");
    return true;
  };
  try {
    Json value = Json::parse(text, limit_depth, true, allow_comments);
    if (!value.is_object()) throw SettingsError("holds no JSON object");
    return value;
  } catch (const Json::parse_error& error) {
    if (Json::accept(text, true)) throw SettingsError("holds comments");
    const Position place = LineIndex(text).position_of(std::min(error.byte - 1, text.size()));
    throw SettingsError(
        concat({"is not valid JSON at line ", std::to_string(place.line), ", column ", std::to_string(place.column)}));
  } catch (const Json::out_of_range&) {
    throw SettingsError("holds a number that is too large");
  }
}

}  // namespace argvet
