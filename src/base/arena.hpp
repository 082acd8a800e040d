#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace argvet {

/// Owns what one request builds, so that trees, words and states are plain values that point at each other and are
/// freed together. Throws Unreadable past a fixed size.
class Arena {
 public:
  Arena() = default;
  /// Uses `room` before it takes any from the heap. It must be aligned for a pointer, and outlive the arena.
  explicit Arena(std::span<std::byte> room) : next_(room.data()), left_(room.size()) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  template <class T>
  T* keep(const T& value) {
    return std::construct_at(allocate<T>(1), value);
  }

  /// A copy of any contiguous range.
  template <class Range, class T = std::remove_const_t<typename Range::value_type>>
  std::span<T> keep_all(const Range& values) {
    T* first = allocate<T>(values.size());
    std::uninitialized_copy(values.begin(), values.end(), first);
    return {first, values.size()};
  }

  /// Value-initialised elements.
  template <class T>
  std::span<T> array(std::size_t size) {
    T* first = allocate<T>(size);
    std::uninitialized_value_construct_n(first, size);
    return {first, size};
  }

  std::string_view keep_text(std::string_view text) { return join({text}); }
  std::string_view join(std::initializer_list<std::string_view> pieces);

  /// Uninitialised room.
  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const std::size_t bytes = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);  // NOLINT(bugprone-sizeof-*)
    if (bytes > left_) grow(bytes);
    void* room = next_;
    next_ += bytes;
    left_ -= bytes;
    return static_cast<T*>(room);
  }

 private:
  static constexpr std::size_t kAlignment = 8;
  void grow(std::size_t bytes);

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t total_ = 0;
};

/// A growing list in an arena. `items()` stays valid for as long as the arena lives.
template <class T>
class List {
 public:
  explicit List(Arena& arena) : arena_(&arena) {}
  List(const List&) = delete;
  List& operator=(const List&) = delete;

  void reserve(std::size_t capacity) {
    if (capacity <= capacity_) return;
    T* larger = arena_->allocate<T>(capacity);
    std::uninitialized_copy_n(first_, size_, larger);
    first_ = larger;
    capacity_ = capacity;
  }
  T& add(const T& item) {
    if (size_ == capacity_) reserve(capacity_ == 0 ? 2 : capacity_ * 2);
    return *std::construct_at(first_ + size_++, item);
  }
  void add_all(std::span<const T> more) {
    for (const T& item : more) add(item);
  }
  /// Keeps the first `size` items. Later additions overwrite the rest.
  void truncate(std::size_t size) { size_ = size; }
  /// Returns the items and starts an empty list.
  std::span<T> take() {
    const std::span<T> taken = items();
    first_ = nullptr;
    size_ = capacity_ = 0;
    return taken;
  }

  std::span<T> items() const { return {first_, size_}; }
  T* begin() const { return first_; }
  T* end() const { return first_ + size_; }
  T& back() const { return first_[size_ - 1]; }
  T& operator[](std::size_t index) const { return first_[index]; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  Arena* arena_;
  T* first_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace argvet
