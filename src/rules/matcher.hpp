#pragma once

#include "rules/scene.hpp"

namespace argvet {

/// Matches each invocation against the patterns for its program.
void match_patterns(Scene& scene);

}  // namespace argvet
