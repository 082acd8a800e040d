#pragma once

#include "rules/context.hpp"

namespace argvet {

/// Matches each invocation against the patterns for its program.
Matches match_patterns(const RuleContext& context);

}  // namespace argvet
