#include "parse/data/mapped_text.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "parse/escapes.hpp"

namespace argvet {
namespace {

/// Within the Basic Multilingual Plane. Half of a surrogate pair, or anything above, is U+FFFD.
std::string utf8_of(unsigned point) {
  std::string text;
  append_utf8(text, point == 0 || point > 0xffff || (point >= 0xd800 && point < 0xe000) ? 0xfffd : point);
  return text;
}

}  // namespace

void MappedText::append(std::string_view piece, Span origin) {
  text += piece;
  map.append(piece.size(), origin);
}

void MappedText::copy(const MappedText& other, Span span) {
  for (std::size_t start = span.start, end = 0; start < span.end; start = end) {
    Span origin = other.origin_of({start, start + 1});
    for (end = start + 1; end < span.end && origin.size() == end - start; ++end, ++origin.end) {
      if (other.origin_of({end, end + 1}) != Span{origin.end, origin.end + 1}) break;
    }
    append(std::string_view(other.text).substr(start, end - start), origin);
  }
}

void MappedText::append_made_up(std::string_view piece) {
  const std::size_t end = origin_of({text.size(), text.size()}).end;
  append(piece, {end, end});
}

MappedText with_plain_line_ends(std::string_view file) {
  MappedText plain;
  std::size_t start = file.starts_with("\xef\xbb\xbf") ? 3 : 0;
  for (std::size_t end = 0; (end = file.find("\r\n", start)) != npos; start = end + 2) {
    plain.copy(file, {start, end});
    plain.append("\n", {end, end + 2});
  }
  plain.copy(file, {start, file.size()});
  return plain;
}

std::size_t append_escape(MappedText& decoded, std::string_view file, std::size_t at) {
  constexpr std::string_view kLetters = "abefnrtv";
  constexpr std::string_view kControls = "\a\b\x1b\f\n\r\t\v";
  const char letter = at + 1 < file.size() ? file[at + 1] : '\\';
  const std::size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  const Span escape{at, std::min(at + 2 + digits, file.size())};
  if (digits > 0) {
    unsigned point = 0;
    std::from_chars(file.data() + at + 2, file.data() + escape.end, point, 16);
    decoded.append(utf8_of(point), escape);
  } else {
    decoded.append(std::string(1, contains(kLetters, letter) ? kControls[kLetters.find(letter)] : letter), escape);
  }
  return escape.end;
}

Span line_from(std::string_view text, std::size_t start) {
  return {start, std::min(text.find('\n', start), text.size())};
}

}  // namespace argvet
