#pragma once

#include <span>
#include <string_view>

namespace argvet::fuzz {

/// Feeds any bytes to one part of argvet, and throws std::logic_error if that part breaks a promise.
struct Target {
  std::string_view name;
  void (*run)(std::string_view bytes);
};

std::span<const Target> all_targets();

}  // namespace argvet::fuzz
