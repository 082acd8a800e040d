#pragma once

#include <string_view>
#include "workspace/files.hpp"

// Descriptors and no iostreams, which cost the hook start-up time.
namespace argvet {

/// Writes to standard output. Throws std::system_error.
void print(std::string_view text);
/// Writes "argvet: `message`" and a newline to standard error, with control characters made visible.
void complain(std::string_view message);

}  // namespace argvet
