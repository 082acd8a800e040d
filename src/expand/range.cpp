#include "expand/range.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet {
namespace {

bool is_padded(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  return number.size() > 1 && number.front() == '0';
}

std::uint64_t distance(std::int64_t a, std::int64_t b) {
  return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
}

}  // namespace

std::optional<Range> Range::parse(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == npos) return std::nullopt;
  const std::string_view from = text.substr(0, dots);
  std::string_view to = text.substr(dots + 2);
  Range range;
  if (const std::size_t more = to.find(".."); more != npos) {
    const auto step = parse_integer(to.substr(more + 2));
    if (!step) return std::nullopt;
    range.step_ = std::max<std::uint64_t>(1, distance(*step, 0));
    to = to.substr(0, more);
  }
  range.letters_ = from.size() == 1 && to.size() == 1 && is_letter(from[0]) && is_letter(to[0]);
  const std::optional<std::int64_t> first = range.letters_ ? from[0] : parse_integer(from);
  const std::optional<std::int64_t> last = range.letters_ ? to[0] : parse_integer(to);
  if (!first || !last) return std::nullopt;
  range.first_ = *first;
  range.last_ = *last;
  if (is_padded(from) || is_padded(to)) range.width_ = std::max(from.size(), to.size());
  return range;
}

std::size_t Range::size() const { return std::min<std::uint64_t>(distance(first_, last_) / step_, SIZE_MAX - 1) + 1; }

std::string Range::item(std::size_t index) const {
  const std::uint64_t offset = index * step_;
  const auto value =
      static_cast<std::int64_t>(static_cast<std::uint64_t>(first_) + (first_ < last_ ? offset : -offset));
  if (letters_) return {static_cast<char>(value)};
  if (width_ == 0) return std::to_string(value);
  // Bash prints a padded number as an `int`.
  std::string digits = std::to_string(static_cast<std::int32_t>(value));
  return digits.insert(digits.front() == '-' ? 1 : 0, width_ - std::min(width_, digits.size()), '0');
}

std::size_t Range::longest_item() const {
  return letters_ ? 1 : std::max({width_, std::to_string(first_).size(), std::to_string(last_).size()});
}

}  // namespace argvet
