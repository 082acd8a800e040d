#pragma once

#include <vector>

#include "front/common/command.hpp"

namespace argvet {

/// Every subcommand, in the order of the help.
std::vector<Command> all_commands();

/// Parses the command line, runs the subcommand and returns the exit status.
int run_cli(int argc, const char* const* argv);

}  // namespace argvet
