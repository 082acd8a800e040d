#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "saves/store/disk.hpp"

// The stored form of a record. A number is a base-128 varint. A text, a vector and a record are a length and then their
// bytes. A record lists its members in `fields`; new ones go at the end, and keep their defaults when older data is
// read.
namespace argvet::saves {

template <class Value>
std::string packed(const Value& value);
template <class Value>
Value unpacked(std::string_view bytes);

template <class Value>
void append_packed(std::string& bytes, const Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    auto number = static_cast<std::uint64_t>(value);
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    append_packed(bytes, value.size());
    bytes += value;
  } else {
    append_packed(bytes, packed(value));
  }
}

/// Throws DamagedIndex.
template <class Value>
Value take_packed(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (unsigned shift = 0, more = 1; more != 0; shift += 7) {
    if (bytes.empty() || shift > 63) throw DamagedIndex("a record is damaged");
    number |= static_cast<std::uint64_t>(bytes.front() & 0x7f) << shift;
    more = bytes.front() & 0x80;
    bytes.remove_prefix(1);
  }
  if constexpr (std::is_scalar_v<Value>) {
    return static_cast<Value>(number);
  } else {
    if (number > bytes.size()) throw DamagedIndex("a record is damaged");
    const std::string_view inner = bytes.substr(0, number);
    bytes.remove_prefix(number);
    if constexpr (std::is_constructible_v<Value, std::string_view> && requires(Value text) { text.substr(); }) {
      return Value(inner);
    } else {
      return unpacked<Value>(inner);
    }
  }
}

/// For a record or a vector.
template <class Value>
std::string packed(const Value& value) {
  std::string bytes;
  if constexpr (requires { Value::fields(value); }) {
    std::apply([&](const auto&... field) { (append_packed(bytes, field), ...); }, Value::fields(value));
  } else {
    for (const auto& element : value) append_packed(bytes, element);
  }
  return bytes;
}

template <class Value>
Value unpacked(std::string_view bytes) {
  Value value;
  if constexpr (requires { Value::fields(value); }) {
    const auto take = [&]<class Field>(Field& field) {
      if (!bytes.empty()) field = take_packed<Field>(bytes);
    };
    std::apply([&](auto&... field) { (take(field), ...); }, Value::fields(value));
  } else {
    while (!bytes.empty()) value.push_back(take_packed<typename Value::value_type>(bytes));
  }
  return value;
}

}  // namespace argvet::saves
