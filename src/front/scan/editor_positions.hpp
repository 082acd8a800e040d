#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace argvet {

/// Counts from 0. A character is a UTF-16 code unit.
struct EditorPosition {
  std::size_t line = 0;
  std::size_t character = 0;
};

/// Converts between byte offsets and positions as editors and SARIF count them. LF, CRLF and CR each end a line.
class EditorPositions {
 public:
  /// `text` must outlive this.
  explicit EditorPositions(std::string_view text);

  EditorPosition position_of(std::size_t offset) const;
  /// A position past the end of its line, or of the text, means that end.
  std::size_t offset_of(EditorPosition position) const;

 private:
  std::size_t units_before(std::size_t offset) const;

  std::string_view text_;
  std::vector<std::size_t> line_starts_;
  /// Running totals of UTF-16 units, so that a position in a long line is found in constant time.
  std::vector<std::size_t> units_before_block_;
};

}  // namespace argvet
