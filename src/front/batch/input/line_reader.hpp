#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace argvet {

/// Cuts a file or a pipe into lines, holding little more than one line in memory. Throws std::system_error.
class LineReader {
 public:
  static constexpr std::size_t kMostLineBytes = 32 << 20;

  struct Line {
    /// Valid until the next call. It has no line ending and no byte-order mark.
    std::string_view text;
    std::size_t number = 0;
    /// It is longer than kMostLineBytes, and its text is left out.
    bool too_long = false;
  };

  /// "-" is standard input.
  explicit LineReader(const std::string& path);

  /// The first 64 KiB, or all there is. Call it before `next`.
  std::string_view head();
  void split_at(char separator) { separator_ = separator; }
  std::optional<Line> next();

  /// Whether `next` can answer without waiting for input.
  bool has_line() const { return ended_ || buffer_.find(separator_, start_) != std::string::npos; }
  /// The bytes that `next` has passed since the last call.
  std::size_t take_progress();

 private:
  void read_more();

  Descriptor descriptor_;
  char separator_ = '\n';
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t lines_ = 0;
  std::size_t progress_ = 0;
  bool ended_ = false;
};

}  // namespace argvet
