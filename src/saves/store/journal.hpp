#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace argvet::saves {

/// A file of records that only grows, until it is written anew. Each record has a checksum, so damage costs only those
/// that it touches. What fails throws std::runtime_error.
class Journal {
 public:
  /// Reads the header. Throws if a later release wrote it.
  explicit Journal(std::string path);

  const std::string& path() const { return path_; }
  /// Grows each time that the file is written anew. 0 if it is missing, or its header is damaged.
  std::int64_t generation() const { return generation_; }
  std::int64_t size() const { return size_; }

  /// Passes on each sound record from `offset` on. Returns whether there was nothing else.
  bool read(std::int64_t offset, const std::function<void(std::string_view)>& take) const;
  void append(std::string_view record);
  /// Replaces the file at one stroke, and waits for the disk.
  void rewrite(const std::vector<std::string>& records);

 private:
  std::string path_;
  std::int64_t generation_ = 0;
  std::int64_t size_ = 0;
};

[[noreturn]] void fail_as_later_release(const std::string& path);

}  // namespace argvet::saves
