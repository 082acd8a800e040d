#pragma once

#include "programs/code/process.hpp"

namespace argvet::code {

/// Follows the code from its start, and adds to the process's call each launch that it can reach.
void evaluate(const Node& root, Process& process);

}  // namespace argvet::code
