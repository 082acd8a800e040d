#pragma once

#include <optional>

#include "front/common/command.hpp"

namespace argvet {

Command hook_command();

/// Runs `argvet hook [--host NAME]` without setting up the option parser, which takes longer than judging a command.
/// Returns the exit status, or nothing for any other command line.
std::optional<int> run_hook_directly(int argc, const char* const* argv);

}  // namespace argvet
