#include "front/common/numbers.hpp"

#include "base/text.hpp"

namespace argvet {

std::string with_commas(std::size_t number) {
  std::string text = std::to_string(number);
  for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, ",");
  return text;
}

std::string counted(std::size_t number, std::string_view noun, std::string_view plural_ending) {
  return concat({with_commas(number), " ", noun, number == 1 ? "" : plural_ending});
}

std::string byte_size(std::size_t bytes) {
  if (bytes < 1 << 20) return std::to_string((bytes + 1023) >> 10) + " KiB";
  const int shift = bytes < 1 << 30 ? 20 : 30;
  const std::size_t tenths = bytes * 10 >> shift;
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + (shift == 20 ? " MiB" : " GiB");
}

std::string percentage(std::size_t part, std::size_t whole) {
  const std::size_t tenths = whole == 0 ? 0 : (part * 1000 + whole / 2) / whole;
  if (tenths == 0 && part > 0) return "<0.1%";
  return concat({std::to_string(tenths / 10), ".", std::to_string(tenths % 10), "%"});
}

}  // namespace argvet
