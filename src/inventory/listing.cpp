#include "inventory/listing.hpp"

#include <algorithm>

#include "paths/paths.hpp"

namespace argvet::inventory {
namespace {

/// As texts are ordered, but with the slash before all other characters.
bool precedes(std::string_view left, std::string_view right) {
  const auto [in_left, in_right] = std::mismatch(left.begin(), left.end(), right.begin(), right.end());
  if (in_left == left.end() || in_right == right.end()) return in_right != right.end();
  const auto rank = [](char c) { return c == '/' ? 0 : static_cast<unsigned char>(c); };
  return rank(*in_left) < rank(*in_right);
}

}  // namespace

void Listing::sort() {
  std::sort(items.begin(), items.end(), [](const Item& left, const Item& right) {
    return left.path == right.path ? left.state < right.state : precedes(left.path, right.path);
  });
  const auto repeats = [](const Item& left, const Item& right) {
    return left.path == right.path && left.is_tracked() == right.is_tracked();
  };
  items.erase(std::unique(items.begin(), items.end(), repeats), items.end());
}

std::span<const Item> Listing::within(std::string_view path) const {
  const Item* const end = items.data() + items.size();
  const Item* first =
      std::partition_point(items.data(), end, [&](const Item& each) { return precedes(each.path, path); });
  return {first, std::partition_point(first, end, [&](const Item& each) { return is_within(each.path, path); })};
}

const Item* Listing::skipped_above(std::string_view path) const {
  while (path.size() > 1) {
    path = parent_of(path);
    for (const Item& item : within(path)) {
      if (item.path != path) break;
      if (item.skip != Item::Skip::none) return &item;
    }
  }
  return nullptr;
}

}  // namespace argvet::inventory
