#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// Descriptors and no iostreams, which cost the hook start-up time.
namespace argvet {

/// Reads to the end, or until `most_bytes` are read. Throws std::system_error, whose message starts with `name`.
std::string read_all(int descriptor, std::string_view name, std::size_t most_bytes = SIZE_MAX);
std::string read_file(const std::string& path, std::size_t most_bytes = SIZE_MAX);
/// The same for a file that argvet looks for by itself. It refuses a FIFO or a device, which might never answer.
std::string read_regular_file(const std::string& path, std::size_t most_bytes = SIZE_MAX);

/// Returns whether all of it was written.
bool write_all(int descriptor, std::string_view text);
/// Writes to standard output. Throws std::system_error.
void print(std::string_view text);
/// Writes "argvet: `message`" and a newline to standard error, with control characters made visible.
void complain(std::string_view message);

}  // namespace argvet
