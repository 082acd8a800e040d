#pragma once

#include <string>
#include <string_view>
#include "workspace/files.hpp"

// Descriptors and no iostreams, which cost the hook start-up time.
namespace argvet {

/// Waits for more of standard input, and returns what has come. Empty at its end. Throws std::system_error.
std::string read_more_input();

/// Writes to standard output. Throws std::system_error.
void print(std::string_view text);
/// Writes "argvet: `message`" and a newline to standard error, with control characters made visible.
void complain(std::string_view message);

}  // namespace argvet
