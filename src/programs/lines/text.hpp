#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expand/word.hpp"

// Text whose bytes carry marks, so that it can be seen which of them get through a filter.
namespace argvet::lines {

/// 0 is no mark.
using Mark = std::uint8_t;
/// Each unit is a byte, with its mark in the upper half.
using Line = std::u16string;

inline Line marked(std::string_view bytes, Mark mark = 0) {
  Line line;
  for (const char byte : bytes) line += static_cast<char16_t>(mark << 8 | static_cast<unsigned char>(byte));
  return line;
}

inline std::string bytes_of(const Line& line) {
  std::string bytes;
  for (const char16_t unit : line) bytes += static_cast<char>(unit & 0xff);
  return bytes;
}

constexpr Mark mark_of(char16_t unit) { return static_cast<Mark>(unit >> 8); }

struct Text {
  std::vector<Line> lines;
  /// The lines only stand for the real ones, so no test on them is decided.
  bool is_sample = false;
  /// They are all the input, in its order, so line numbers are known.
  bool is_numbered = true;

  /// The result of a test on a line's contents, and on its number.
  Answer by_contents(bool holds) const { return is_sample ? Answer::maybe : answer_of(holds); }
  Answer by_number(bool holds) const { return is_numbered ? by_contents(holds) : Answer::maybe; }
};

/// Thrown for a filter whose output cannot be worked out.
struct NotFollowed {};

}  // namespace argvet::lines
