#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/span.hpp"

namespace argvet {

/// Text that was decoded or put together from a file, with the place in the file of each byte.
struct MappedText {
  std::string text;
  SourceMap map;

  /// Adds `piece`, which stands for the bytes at `origin`.
  void append(std::string_view piece, Span origin);
  /// Adds the bytes of `file` at `span` as they are.
  void copy(std::string_view file, Span span) { append(span.of(file), span); }
  /// Adds the bytes of `other` at `span`, with their origins.
  void copy(const MappedText& other, Span span);
  /// Adds `piece`, which stands for nothing in the file, at the end of what is there.
  void append_made_up(std::string_view piece);

  Span origin_of(Span span) const { return map.origin_of(span.start, span.end); }
};

/// `file` without a byte-order mark, and with LF for each CRLF. The readers of files take their text in this form.
MappedText with_plain_line_ends(std::string_view file);

/// Decodes the backslash escape at `at` as JSON and YAML have it, and returns its end.
std::size_t append_escape(MappedText& decoded, std::string_view file, std::size_t at);

/// The line that starts at `start`, without its newline.
Span line_from(std::string_view text, std::size_t start);

}  // namespace argvet
