#include "front/common/terminal.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/text.hpp"

namespace argvet {
namespace {

/// How many bytes at the start of `text` are a character that a terminal would act on.
std::size_t control_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0; };
  if (byte(0) < 0x20 || byte(0) == 0x7f) return 1;
  if (byte(0) == 0xc2 && byte(1) >= 0x80 && byte(1) <= 0x9f) return 2;
  const bool overrides_direction = byte(0) == 0xe2 && ((byte(1) == 0x80 && byte(2) >= 0xaa && byte(2) <= 0xae) ||
                                                       (byte(1) == 0x81 && byte(2) >= 0xa6 && byte(2) <= 0xa9));
  return overrides_direction ? 3 : 0;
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
  std::size_t bytes_to_escape = 0;
  bool in_sequence = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (bytes_to_escape == 0) bytes_to_escape = control_length(text.substr(at));
    // On its own, a byte in this range is a C1 control to some terminals.
    if (bytes_to_escape == 0 && !in_sequence && byte >= 0x80 && byte <= 0x9f) bytes_to_escape = 1;
    in_sequence = bytes_to_escape == 0 && (byte >= 0xc2 || (in_sequence && byte >= 0x80));
    if (bytes_to_escape == 0) {
      shown += text[at];
    } else {
      shown += escaped(text[at]);
      --bytes_to_escape;
    }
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
