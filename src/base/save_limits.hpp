#pragma once

#include <cstddef>

namespace argvet {

/// The configuration's `saves`.
struct SaveLimits {
  bool enabled = true;
  std::size_t file_bytes = 256 << 20;
  std::size_t save_bytes = 512 << 20;
  std::size_t save_ms = 2000;
  std::size_t total_bytes = 1 << 30;
  std::size_t days = 14;
};

}  // namespace argvet
