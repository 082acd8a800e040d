#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

#include "base/json/json.hpp"

// Look-ups in JSON that someone else wrote: a missing key or another type gives an empty answer.
namespace argvet {

using JsonKeys = std::initializer_list<std::string_view>;

/// What lies at `keys` below `value`, or null.
inline const ForeignJson* value_at(const ForeignJson& value, JsonKeys keys) {
  const ForeignJson* at = &value;
  for (const std::string_view key : keys) {
    const auto member = at->find(key);
    if (member == at->end()) return nullptr;
    at = &*member;
  }
  return at;
}

inline std::string_view text_at(const ForeignJson& value, JsonKeys keys) {
  const ForeignJson* found = value_at(value, keys);
  return found != nullptr && found->is_string() ? found->get_ref<const std::string&>() : std::string_view();
}

inline std::span<const ForeignJson> list_at(const ForeignJson& value, JsonKeys keys) {
  const ForeignJson* found = value_at(value, keys);
  if (found == nullptr || !found->is_array()) return {};
  return found->get_ref<const ForeignJson::array_t&>();
}

}  // namespace argvet
