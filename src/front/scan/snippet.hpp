#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/span.hpp"
#include "front/scan/file_kind.hpp"

namespace argvet {

/// Shell code out of a file, as a shell would be given it: without fences, prompts or carriage returns.
struct Snippet {
  std::string text;
  /// From offsets in `text` to offsets in the file.
  SourceMap map;
  /// It is meant to be whole, valid bash, so a syntax error is a finding.
  bool must_parse = false;
  /// It may be meant for another shell, so a syntax error is only a warning that it was not read whole.
  bool should_parse = false;
  /// The line before its fence, which may hold an ignore comment.
  std::string_view line_before;

  /// Adds `line`, a view into `file` that ends where a line of the file does, carriage return aside.
  void add_line(std::string_view file, std::string_view line);
  Span origin_of(Span span) const { return map.origin_of(span.start, span.end); }
};

/// A script is one snippet; Markdown has one for each fenced shell block. Other kinds have none.
std::vector<Snippet> snippets_in(std::string_view file, FileKind kind);

}  // namespace argvet
