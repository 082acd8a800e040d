#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/workspace.hpp"
#include "paths/paths.hpp"

// The system calls that saving and restoring share.
namespace argvet::saves {

/// Nanoseconds since 1970.
using Time = std::int64_t;

inline constexpr Time kSecond = 1'000'000'000;
inline constexpr Time kMinute = 60 * kSecond;
inline constexpr Time kDay = 86'400 * kSecond;

struct StoreError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The index is no database, or not the one that argvet wrote.
struct DamagedIndex : StoreError {
  using StoreError::StoreError;
};

/// By the clock that dates files, which may lag by a tick.
Time time_now();

/// When so many percent of the time that is left will have passed.
inline Deadline share_of(Deadline deadline, int percent) {
  const Deadline now = std::chrono::steady_clock::now();
  return now + (deadline - now) / 100 * percent;
}

/// Throws std::system_error for `errno`.
[[noreturn]] void fail_at(std::string_view path);

using FileStatus = Workspace::FileStatus;

/// Of `path` itself, which may be a link. Nothing if it cannot be seen.
std::optional<FileStatus> status_of(const std::string& path);
/// A number that differs once the file has been written to, replaced, renamed or given another mode.
std::uint64_t stamp_of(const FileStatus& status);
/// A number that a rename leaves as it is.
std::uint64_t identity_of(const FileStatus& status);
std::uint64_t mixed(std::uint64_t seed, std::string_view bytes);
/// Whether any change after `moment` must show in the stamp. File systems round their times, so a file that changed
/// just before could change again unnoticed.
bool is_settled(const FileStatus& status, Time moment);

/// With its links resolved, as far as it exists.
std::string resolved(std::string_view path);
/// The same, but for its last name.
inline std::string resolved_folder_of(std::string_view path) {
  return normal_path(resolved(parent_of(path)), base_name(path));
}

/// Sorted. None if it cannot be listed.
std::vector<std::string> names_in(const std::string& folder);
std::string link_target(const std::string& path);
/// The first `most_bytes`. Nothing unless `path` itself is a regular file that can be read.
std::optional<std::string> bytes_of(const std::string& path, std::size_t most_bytes = SIZE_MAX);
/// Makes or replaces a file that only its owner can read, and the folders above it. Throws std::system_error.
void write_private_file(const std::string& path, std::string_view bytes);
void remove_all(const std::string& path);
/// Waits until the files, and their names, would outlast a power cut. They lie on one file system.
void sync_files(const std::vector<std::string>& paths);

struct DiskSpace {
  std::int64_t free = INT64_MAX;
  std::int64_t total = 0;
};
DiskSpace disk_space_at(const std::string& folder);

/// What a file of this size takes on disk.
constexpr std::int64_t disk_bytes(std::int64_t size) { return (size + 4095) / 4096 * 4096; }

/// A private folder that is made when it is first used, and goes with the object.
class Scratch {
 public:
  explicit Scratch(std::string parent) : parent_(std::move(parent)) {}
  ~Scratch() { remove_all(folder_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  /// One with nothing at it. Throws std::system_error.
  std::string new_path();
  std::string file_with(std::string_view bytes);

 private:
  std::string parent_;
  std::string folder_;
  int count_ = 0;
};

}  // namespace argvet::saves
