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

/// Why a file that starts with `head` cannot be read as lines of UTF-8, and what to do about it. Empty if it can.
constexpr std::string_view why_unreadable(std::string_view head) {
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) return "this is UTF-16; save it as UTF-8";
  const bool has_lines = head.find_first_of(std::string_view("\n\0", 2)) != std::string_view::npos;
  if (has_lines || without_carriage_return(head).find('\r') == std::string_view::npos) return {};
  return "its lines end in CR alone; save it with LF or CRLF";
}

}  // namespace argvet
