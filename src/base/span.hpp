#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace argvet {

/// Byte offsets into the text as it was given; `end` is one past the last byte.
struct Span {
  std::size_t start = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - start; }
  bool overlaps(Span other) const { return start < other.end && other.start < end; }
  /// What it covers of `text`.
  std::string_view of(std::string_view text) const { return text.substr(start, size()); }
  bool operator==(const Span&) const = default;
};

/// Counts from 1. A column counts bytes.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
};

/// Finds the line and column of offsets in one text.
class LineIndex {
 public:
  explicit LineIndex(std::string_view text);
  Position position_of(std::size_t offset) const;

 private:
  std::vector<std::size_t> line_starts_;
};

/// Leads from a derived text, such as the string after `bash -c`, back to the text as it was given.
/// With no pieces, the two are the same.
class SourceMap {
 public:
  /// Says that the next `size` bytes of the derived text came from `origin`.
  void append(std::size_t size, Span origin);
  Span origin_of(std::size_t start, std::size_t end) const {
    return pieces_.empty() ? Span{start, end} : look_up(start, end);
  }
  /// The map that leads on through `outer`, whose derived text is this one's origin.
  SourceMap through(const SourceMap& outer) const;

 private:
  struct Piece {
    Span derived;
    Span origin;
  };
  Span look_up(std::size_t start, std::size_t end) const;
  Span origin_of_byte(std::size_t offset) const;

  std::vector<Piece> pieces_;
};

}  // namespace argvet
