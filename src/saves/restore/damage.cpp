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

/// Text counts by its lines that are not blank, and a file such as a database by small blocks.
template <class Visit>
void for_each_piece(std::string_view bytes, bool is_binary, Visit visit) {
  constexpr std::size_t kBlockBytes = 128;
  if (is_binary) {
    for (std::size_t start = 0; start < bytes.size(); start += kBlockBytes) visit(bytes.substr(start, kBlockBytes));
    return;
  }
  for (const std::string_view line : Split(bytes, '\n')) {
    if (!trim(line).empty()) visit(trim(line));
  }
}

}  // namespace

Damage damage_between(std::string_view before, std::string_view after) {
  if (after.starts_with(before) || (after.size() > before.size() && keeps_lines_in_order(before, after))) {
    return Damage::only_added;
  }
  const bool is_binary = contains(before, '\0');
  std::unordered_map<std::string_view, std::ptrdiff_t> left;
  for_each_piece(after, is_binary, [&](std::string_view piece) { ++left[piece]; });
  std::size_t pieces = 0;
  std::size_t lost = 0;
  for_each_piece(before, is_binary, [&](std::string_view piece) {
    ++pieces;
    lost += --left[piece] < 0 ? 1 : 0;
  });
  return lost == 0 ? Damage::rearranged : 2 * lost < pieces ? Damage::some_lost : Damage::half_lost;
}

}  // namespace argvet::saves
