#pragma once

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <optional>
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
inline constexpr Time kDay = 86'400 * kSecond;

Time time_now();
/// By the clock that dates files, which may lag by a tick.
Time file_time_now();

/// Throws std::system_error for `errno`.
[[noreturn]] void fail_at(std::string_view path);

/// Of `path` itself, which may be a link.
std::optional<struct stat> status_of(const std::string& path);
Time changed_at(const struct stat& status);
Time modified_at(const struct stat& status);
/// A number that differs once the file has been written to, replaced or given another mode. Never 0.
std::uint64_t stamp_of(const Workspace::FileStatus& status);
std::uint64_t stamp_of(const struct stat& status);
/// Whether any change after the file time `moment` must show in the stamp. File systems round their times, so a file
/// that changed just before could change again unnoticed.
bool is_settled(Time changed, Time moment);

/// In no order. Nothing if it cannot be listed.
std::optional<std::vector<std::string>> names_in(const std::string& folder);
std::string link_target(const std::string& path);
/// Nothing unless `path` itself is a regular file of at most `most_bytes`.
std::optional<std::string> bytes_of(const std::string& path, std::size_t most_bytes);
/// Makes a file that only its owner can read. Throws std::system_error.
void write_new_file(const std::string& path, std::string_view bytes);
bool write_bytes(int descriptor, std::string_view bytes);

}  // namespace argvet::saves
