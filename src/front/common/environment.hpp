#pragma once

#include <string_view>

#include "base/request.hpp"

namespace argvet {

/// This process's directories. `cwd` may be relative; empty means the current directory.
Environment process_environment(std::string_view cwd = {});

/// The top of the git working tree around the current directory, or else that directory.
std::string project_root(const Environment& environment);

}  // namespace argvet
