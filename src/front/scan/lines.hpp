#pragma once

#include <cstddef>
#include <string_view>

#include "base/span.hpp"

namespace argvet {

/// The line that holds `offset`, with those that a backslash joins to it, and without its newline.
inline Span line_around(std::string_view text, std::size_t offset) {
  const auto ends_line = [&](std::size_t at) {
    return text[at] == '\n' && !text.substr(0, at).ends_with('\\') && !text.substr(0, at).ends_with("\\\r");
  };
  Span line{offset, offset};
  while (line.start > 0 && !ends_line(line.start - 1)) --line.start;
  while (line.end < text.size() && !ends_line(line.end)) ++line.end;
  return line;
}

}  // namespace argvet
