#pragma once

#include <chrono>
#include <cstddef>

namespace argvet {

/// A progress bar on standard error, which is gone again when this object is.
class Progress {
 public:
  /// With no `total_bytes` it only counts.
  Progress(bool shown, std::size_t total_bytes) : shown_(shown), total_bytes_(total_bytes) {}
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(std::size_t bytes, std::size_t commands_so_far);
  /// Makes way for a message.
  void clear();

 private:
  bool shown_;
  bool on_screen_ = false;
  std::size_t total_bytes_;
  std::size_t bytes_ = 0;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace argvet
