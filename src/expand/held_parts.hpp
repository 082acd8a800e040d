#pragma once

#include <string_view>
#include <vector>

#include "expand/word.hpp"

namespace argvet {

/// Carries unknown parts through the parser. In `bash -c "rm $x"` the script's text holds a marker for `$x`: its
/// number between two NUL bytes, which no command can contain. Expanding the marker gives the part back.
class HeldParts {
 public:
  explicit HeldParts(Arena& arena) : arena_(arena) {}

  /// `word` as text to parse. Adds the way back to `map`.
  std::string_view as_script(const Word& word, SourceMap& map);

  /// Consumes the marker that `text` starts with. Null if it is not whole.
  const Part* take(std::string_view& text) const;

  /// `text` with each marker replaced by its part's source text.
  std::string_view shown(std::string_view text) const;

 private:
  Arena& arena_;
  std::vector<Part> parts_;
};

}  // namespace argvet
