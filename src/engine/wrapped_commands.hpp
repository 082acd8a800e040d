#pragma once

#include "rules/context.hpp"

namespace argvet {

/// Adds a match for each unknown program whose later words, taken as a command, would be stopped.
void find_wrapped_commands(const RuleContext& context, Matches& matches);

}  // namespace argvet
