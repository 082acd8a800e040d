#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace argvet {

/// The inside of `{1..9..2}` or `{a..e}`.
class Range {
 public:
  static std::optional<Range> parse(std::string_view text);

  /// Saturates at SIZE_MAX.
  std::size_t size() const;
  std::string item(std::size_t index) const;
  std::size_t longest_item() const;

 private:
  std::int64_t first_ = 0;
  std::int64_t last_ = 0;
  std::uint64_t step_ = 1;
  /// Items are padded with zeros to this many characters.
  std::size_t width_ = 0;
  bool letters_ = false;
};

}  // namespace argvet
