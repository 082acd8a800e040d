#include "base/span.hpp"

#include <algorithm>

namespace argvet {

LineIndex::LineIndex(std::string_view text) : line_starts_{0} {
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    line_starts_.push_back(at + 1);
  }
}

Position LineIndex::position_of(std::size_t offset) const {
  const auto next = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
  return {static_cast<std::size_t>(next - line_starts_.begin()), offset - *(next - 1) + 1};
}

void SourceMap::append(std::size_t size, Span origin) {
  if (size == 0) return;
  const std::size_t start = pieces_.empty() ? 0 : pieces_.back().derived.end;
  pieces_.push_back({{start, start + size}, origin});
}

SourceMap SourceMap::through(const SourceMap& outer) const {
  SourceMap whole;
  for (const auto& [derived, origin] : pieces_) {
    std::size_t left = derived.size();
    // Text that was copied byte for byte is cut where the outer pieces end.
    auto cut =
        std::ranges::upper_bound(outer.pieces_, origin.start, {}, [](const Piece& each) { return each.derived.end; });
    std::size_t start = origin.start;
    for (; derived.size() == origin.size() && cut != outer.pieces_.end() && cut->derived.end < origin.end; ++cut) {
      whole.append(cut->derived.end - start, outer.origin_of(start, cut->derived.end));
      start = cut->derived.end;
      left = origin.end - start;
    }
    whole.append(left, outer.origin_of(start, origin.end));
  }
  return whole;
}

Span SourceMap::origin_of_byte(std::size_t offset) const {
  const auto piece = std::partition_point(pieces_.begin(), pieces_.end(),
                                          [&](const Piece& each) { return each.derived.end <= offset; });
  if (piece == pieces_.end()) return {pieces_.back().origin.end, pieces_.back().origin.end};
  if (piece->derived.size() != piece->origin.size()) return piece->origin;
  const std::size_t start = piece->origin.start + (offset - piece->derived.start);
  return {start, start + 1};
}

Span SourceMap::look_up(std::size_t start, std::size_t end) const {
  const Span first = origin_of_byte(start);
  if (end <= start) return {first.start, first.start};
  // A variable's value can put the pieces out of order.
  const Span last = origin_of_byte(end - 1);
  return {std::min(first.start, last.start), std::max(first.end, last.end)};
}

}  // namespace argvet
