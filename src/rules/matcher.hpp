#pragma once

#include "rules/context.hpp"

namespace argvet {

/// Matches each invocation against the patterns for its program.
Matches match_patterns(const RuleContext& context);

/// Whether a pattern under the very name of the invocation's program stops it.
bool matches_a_pattern(const RuleContext& context, int invocation);

}  // namespace argvet
