#include "front/scan/editor_positions.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet {
namespace {

constexpr std::size_t kCountedBlockBytes = 128;

/// The UTF-16 units of the character that starts with this byte; 0 within one.
std::size_t units_of(char byte) {
  return continues_character(byte) ? 0 : static_cast<unsigned char>(byte) >= 0xf0 ? 2 : 1;
}

}  // namespace

EditorPositions::EditorPositions(std::string_view text) : text_(text), line_starts_{0}, units_before_block_{0} {
  std::size_t units = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) line_starts_.push_back(at + 1);
    units += units_of(text[at]);
    if ((at + 1) % kCountedBlockBytes == 0) units_before_block_.push_back(units);
  }
}

std::size_t EditorPositions::units_before(std::size_t offset) const {
  const std::size_t rest = offset % kCountedBlockBytes;
  std::size_t units = units_before_block_[offset / kCountedBlockBytes];
  for (const char byte : text_.substr(offset - rest, rest)) units += units_of(byte);
  return units;
}

EditorPosition EditorPositions::position_of(std::size_t offset) const {
  offset = std::min(offset, text_.size());
  const auto start = std::ranges::upper_bound(line_starts_, offset) - 1;
  return {static_cast<std::size_t>(start - line_starts_.begin()), units_before(offset) - units_before(*start)};
}

std::size_t EditorPositions::offset_of(EditorPosition position) const {
  if (position.line >= line_starts_.size()) return text_.size();
  std::size_t at = line_starts_[position.line];
  for (std::size_t units = 0; at < text_.size() && !contains("\r\n", text_[at]); ++at) {
    units += units_of(text_[at]);
    if (units > position.character) break;
  }
  return at;
}

}  // namespace argvet
