#include "saves/restore/damage.hpp"

#include <cstddef>
#include <unordered_map>

#include "base/text.hpp"

namespace argvet::saves {
namespace {

bool keeps_lines_in_order(std::string_view before, std::string_view after) {
  Split wanted(before, '\n');
  for (const std::string_view line : Split(after, '\n')) {
    if (wanted != nullptr && *wanted == line) ++wanted;
  }
  return wanted == nullptr;
}

}  // namespace

Damage damage_between(std::string_view before, std::string_view after) {
  if (after.starts_with(before) || (after.size() > before.size() && keeps_lines_in_order(before, after))) {
    return Damage::only_added;
  }
  std::unordered_map<std::string_view, std::ptrdiff_t> left;
  for (const std::string_view line : Split(after, '\n')) ++left[trim(line)];
  std::size_t lines = 0;
  std::size_t lost = 0;
  for (const std::string_view line : Split(before, '\n')) {
    if (trim(line).empty()) continue;
    ++lines;
    lost += --left[trim(line)] < 0 ? 1 : 0;
  }
  return lost == 0 ? Damage::rearranged : 2 * lost < lines ? Damage::some_lost : Damage::half_lost;
}

}  // namespace argvet::saves
