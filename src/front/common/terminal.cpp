#include "front/common/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace argvet {
namespace {

/// The size of the UTF-8 character that `text` starts with; 0 if it starts with none.
std::size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  const std::size_t size = first < 0x80 ? 1 : first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  if (size < 2) return size;
  if (text.size() < size || !std::ranges::all_of(text.substr(1, size - 1), continues_character)) return 0;
  const std::string_view start = text.substr(0, 2);
  const auto within = [&](std::string_view least, std::string_view most) { return least <= start && start <= most; };
  // An overlong form, a surrogate, or past the last code point.
  const bool invalid = within("\xe0\x80", "\xe0\x9f") || within("\xf0\x80", "\xf0\x8f") ||
                       within("\xed\xa0", "\xed\xbf") || start >= "\xf4\x90";
  return invalid ? 0 : size;
}

/// Whether a terminal would act on the character: a control, or one that overrides the direction of text.
bool is_control(std::string_view character) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(character[at]); };
  if (byte(0) == 0xe2) {
    return (byte(1) == 0x80 && byte(2) >= 0xaa && byte(2) <= 0xae) ||
           (byte(1) == 0x81 && byte(2) >= 0xa6 && byte(2) <= 0xa9);
  }
  return byte(0) < 0x20 || byte(0) == 0x7f || (byte(0) == 0xc2 && byte(1) <= 0x9f);
}

std::string escaped(char c) {
  constexpr std::string_view kHex = "0123456789abcdef";
  const auto byte = static_cast<unsigned char>(c);
  switch (c) {
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    default: return {'\\', 'x', kHex[byte >> 4], kHex[byte & 15]};
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t size = character_length(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(size, 1));
    if (size > 0 && !is_control(character)) {
      shown += character;
    } else {
      for (const char byte : character) shown += escaped(byte);
    }
    text.remove_prefix(character.size());
  }
  return shown;
}

std::string printable_argv(const std::vector<std::string>& argv) {
  std::string line;
  for (const std::string& word : argv) {
    if (!line.empty()) line += ' ';
    const bool plain = !word.empty() && word.find_first_of(" \t\n'\"\\;&|<>") == npos;
    line += plain ? word : single_quoted(word);
  }
  return printable(line);
}

Palette::Palette(int descriptor) {
  const char* no_color = std::getenv("NO_COLOR");
  enabled_ = isatty(descriptor) != 0 && (no_color == nullptr || no_color[0] == '\0');
}

std::string Palette::verdict(Verdict verdict, std::string_view text) const {
  constexpr std::string_view kCodes[] = {"1;32", "1;33", "1;35", "1;31"};
  return paint(kCodes[static_cast<std::size_t>(verdict)], text);
}

std::string Palette::paint(std::string_view code, std::string_view text) const {
  return enabled_ ? concat({"\x1b[", code, "m", text, "\x1b[0m"}) : std::string(text);
}

}  // namespace argvet
