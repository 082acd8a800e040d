#include "front/batch/input/line_reader.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "front/common/encoding.hpp"

namespace argvet {
namespace {

constexpr std::size_t kReadBytes = 64 << 10;

}  // namespace

LineReader::LineReader(const std::string& path)
    : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_.number() < 0) throw std::system_error(errno, std::generic_category());
}

void LineReader::read_more() {
  buffer_.erase(0, std::exchange(start_, 0));
  char block[kReadBytes];
  ssize_t got = 0;
  while ((got = read(descriptor_.number(), block, sizeof block)) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
  }
  buffer_.append(block, static_cast<std::size_t>(got));
  ended_ = got == 0;
}

std::string_view LineReader::head() {
  while (!ended_ && buffer_.size() < kReadBytes) read_more();
  return std::string_view(buffer_).substr(0, kReadBytes);
}

std::optional<LineReader::Line> LineReader::next() {
  bool too_long = false;
  std::size_t end = buffer_.find(separator_, start_);
  while (end == npos && !ended_) {
    if (buffer_.size() - start_ > kMostLineBytes) {
      too_long = true;
      progress_ += buffer_.size() - start_;
      start_ = buffer_.size();
    }
    const std::size_t searched = buffer_.size() - start_;
    read_more();
    end = buffer_.find(separator_, searched);
  }
  if (start_ == buffer_.size() && !too_long) return std::nullopt;

  const std::string_view text = std::string_view(buffer_).substr(start_, end - start_);
  const std::size_t passed = std::min(text.size() + 1, buffer_.size() - start_);
  start_ += passed;
  progress_ += passed;
  if (too_long || text.size() > kMostLineBytes) return Line{.number = ++lines_, .too_long = true};
  return Line{without_carriage_return(without_byte_order_mark(text)), ++lines_};
}

std::size_t LineReader::take_progress() { return std::exchange(progress_, 0); }

}  // namespace argvet
