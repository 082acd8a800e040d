#include "parse/escapes.hpp"

#include <cstdint>
#include <optional>

#include "base/text.hpp"

namespace argvet {
namespace {

std::optional<std::uint32_t> take_number(std::string_view& rest, std::uint32_t base, std::size_t most_digits) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::optional<std::uint32_t> value;
  for (; most_digits > 0 && !rest.empty(); --most_digits, rest.remove_prefix(1)) {
    const std::size_t digit = kDigits.find(to_lower(rest.front()));
    if (digit >= base) break;
    value = value.value_or(0) * base + static_cast<std::uint32_t>(digit);
  }
  return value;
}

/// Decodes the escape that `rest` starts with, after its backslash. False if it is none.
bool take_escape(std::string_view& rest, std::string& out) {
  constexpr std::string_view kLetters = "abeEfnrtv\\'\"?";
  constexpr std::string_view kValues = "\a\b\x1b\x1b\f\n\r\t\v\\'\"?";
  if (const auto octal = take_number(rest, 8, 3)) {
    out += static_cast<char>(*octal);
    return true;
  }
  const char letter = rest.front();
  std::string_view after = rest.substr(1);
  if (const std::size_t index = kLetters.find(letter); index != npos) {
    out += kValues[index];
  } else if (letter == 'c' && !after.empty()) {
    out += after.front() == '?' ? '\x7f' : static_cast<char>(after.front() & 0x1f);
    after.remove_prefix(after.starts_with("\\\\") ? 2 : 1);
  } else if (letter == 'x' && after.starts_with('{')) {
    after.remove_prefix(1);
    out += static_cast<char>(take_number(after, 16, npos).value_or(0));
    if (after.starts_with('}')) after.remove_prefix(1);
  } else {
    const auto code = take_number(after, 16, letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0);
    if (!code) return false;
    letter == 'x' ? out.push_back(static_cast<char>(*code)) : append_utf8(out, *code);
  }
  rest = after;
  return true;
}

}  // namespace

void append_utf8(std::string& out, std::uint32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::uint32_t kLead[] = {0, 0xc0, 0xe0, 0xf0};
  out += static_cast<char>(kLead[trailing] | (code >> (6 * trailing)));
  for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6)
    out += static_cast<char>(0x80 | ((code >> shift) & 0x3f));
}

std::string decode_printed(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c != '\\' || text.empty() || !take_escape(text, out)) out += c;
  }
  return out;
}

std::string decode_echoed(std::string_view text, bool& stops) {
  std::string out;
  while (!text.empty() && !stops) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c == '\\' && text.starts_with('c')) {
      stops = true;
    } else if (c == '\\' && text.starts_with('0')) {
      text.remove_prefix(1);
      out += static_cast<char>(take_number(text, 8, 3).value_or(0));
    } else if (c != '\\' || text.empty() || contains("1234567'\"?", text.front()) || !take_escape(text, out)) {
      out += c;
    }
  }
  return out;
}

std::string decode_ansi_c(std::string_view text) {
  std::string value = decode_printed(text);
  // A NUL that the text itself holds marks an unknown part, and is no end.
  if (!contains(text, '\0')) value.resize(std::min(value.find('\0'), value.size()));
  return value;
}

std::string decode_base64(std::string_view text, bool ignores_garbage) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  int pending = 0;
  for (const char c : text) {
    const std::size_t digit = kDigits.find(c);
    if (c == '=') pending = 0;
    if (digit == npos && !ignores_garbage && !contains("=\r\n", c)) break;
    if (digit == npos) continue;
    bits = bits << 6 | digit;
    pending += 6;
    if (pending < 8) continue;
    pending -= 8;
    bytes += static_cast<char>(bits >> pending & 0xff);
  }
  return bytes;
}

}  // namespace argvet
