#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Reading files, and changing those of argvet's own. What fails throws std::system_error, whose message starts with the
// path.
namespace argvet {

/// Reads to the end, or until `most_bytes` are read. Throws std::system_error, whose message starts with `name`.
std::string read_all(int descriptor, std::string_view name, std::size_t most_bytes = SIZE_MAX);
std::string read_file(const std::string& path, std::size_t most_bytes = SIZE_MAX);
/// The same for a file that argvet looks for by itself. It refuses a FIFO or a device, which might never answer.
std::string read_regular_file(const std::string& path, std::size_t most_bytes = SIZE_MAX);

/// Returns whether all of it was written.
bool write_all(int descriptor, std::string_view text);

/// Makes `folder` and those above it that are missing.
void make_folders(const std::string& folder, mode_t mode);

/// Nothing if there is no such file.
std::optional<std::string> read_file_if_present(const std::string& path);

/// Puts `text` in place at one stroke: a reader sees the old file or the new one. A symbolic link is followed and
/// stays. A file that was there keeps its mode and owner; a new one gets `mode`, less the umask.
void replace_file(const std::string& path, std::string_view text, mode_t mode);

/// The same, unless the file no longer holds `expected`: then it returns false and leaves the file as it is. No text
/// stands for no file.
bool replace_file_if_unchanged(const std::string& path, const std::optional<std::string>& expected,
                               const std::optional<std::string>& text, mode_t mode);

/// Makes `path` a symbolic link to `target`, at one stroke, in place of the file or link that is there.
void replace_with_link(const std::string& path, const std::string& target);

/// Removes what a killed process left while it replaced the file, or a backup beside it.
void remove_abandoned_drafts(const std::string& path);

}  // namespace argvet
