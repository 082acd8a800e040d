#include "parse/data/data.hpp"

#include <algorithm>

namespace argvet {

const DataNode& DataNode::operator[](std::string_view name) const {
  static const DataNode kNone;
  if (kind != Kind::table) return kNone;
  const auto entry = std::find_if(items.rbegin(), items.rend(), [&](const DataNode& each) { return each.key == name; });
  return entry == items.rend() ? kNone : *entry;
}

std::span<const DataNode> DataNode::as_list() const {
  return kind == Kind::list || kind == Kind::none ? std::span(items) : std::span(this, 1);
}

}  // namespace argvet
