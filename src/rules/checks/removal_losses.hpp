#pragma once

#include <cstddef>
#include <span>

#include "rules/scene.hpp"

namespace argvet {

/// Lets a look at the workspace decide on the removals of one invocation. The matches from `first_match` on are their
/// verdicts without a workspace, which it drops, lowers or replaces.
void look_before_removing(Scene& scene, std::span<const Effect* const> removals, std::size_t first_match);

}  // namespace argvet
