#pragma once

#include <cstddef>
#include <vector>

#include "rules/context.hpp"

namespace argvet {

/// The places in its argv at which the invocation at `index` may start a command that it runs. None unless argvet does
/// not know its program, and knows the one at that place.
std::vector<std::size_t> wrapped_command_starts(const RuleContext& context, std::size_t index);

}  // namespace argvet
