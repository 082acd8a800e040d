#include "front/batch/output/progress.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "front/common/io.hpp"
#include "front/common/numbers.hpp"

namespace argvet {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";
constexpr std::size_t kWidth = 30;

std::string bar(std::size_t part, std::size_t whole) {
  const std::size_t filled = part * kWidth / whole;
  return concat(
      {"[", std::string(filled, '#'), std::string(kWidth - filled, '.'), "] ", percentage(part, whole), "  "});
}

}  // namespace

void Progress::advance(std::size_t bytes, std::size_t commands_so_far) {
  bytes_ += bytes;
  if (!shown_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  on_screen_ = true;
  write_all(STDERR_FILENO,
            concat({kClearLine, total_bytes_ == 0 ? "" : bar(std::min(bytes_, total_bytes_), total_bytes_),
                    counted(commands_so_far, "command")}));
}

void Progress::clear() {
  if (on_screen_) write_all(STDERR_FILENO, kClearLine);
  on_screen_ = false;
}

}  // namespace argvet
