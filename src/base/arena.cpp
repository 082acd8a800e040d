#include "base/arena.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace argvet {
namespace {

constexpr std::size_t kSmallestBlock = 32 << 10;
constexpr std::size_t kMostBytes = 192 << 20;

}  // namespace

void Arena::grow(std::size_t bytes) {
  const std::size_t size = std::max({bytes, kSmallestBlock, total_ / 8});
  if (size > kMostBytes - total_) {
    throw Unreadable(Unreadable::kTooComplex, "Reading it passes the limit of 192 MiB of memory.", {});
  }
  total_ += size;
  next_ = blocks_.emplace_back(new std::byte[size]).get();
  left_ = size;
}

std::string_view Arena::join(std::initializer_list<std::string_view> pieces) {
  std::size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  char* const first = allocate<char>(size);
  char* next = first;
  for (const std::string_view piece : pieces) next = std::copy(piece.begin(), piece.end(), next);
  return {first, size};
}

}  // namespace argvet
