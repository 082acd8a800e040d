#pragma once

#include <string_view>

namespace argvet {

/// `text` without the UTF-8 byte-order mark at its start, if it has one.
constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

constexpr std::string_view without_carriage_return(std::string_view line) {
  return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

constexpr bool is_utf16(std::string_view text) { return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"); }

}  // namespace argvet
