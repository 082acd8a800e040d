#pragma once

#include <string_view>

#include "base/request.hpp"

namespace argvet {

/// This process's directories. `cwd` may be relative; empty means the current directory.
Environment process_environment(std::string_view cwd = {});

}  // namespace argvet
