#pragma once

#include "rules/scene.hpp"

// What the workspace says of the courses of events in which a `cd` fails.
namespace argvet::looks {

/// Whether the invocation is reached only if a `cd` fails that will not.
bool is_ruled_out(Scene& scene, const Invocation& invocation);

/// Whether every assumed failure that leads to the invocation will happen, as when there is none.
bool is_foreseen(Scene& scene, const Invocation& invocation);

/// Drops the matches of invocations that are ruled out.
void drop_ruled_out(Scene& scene);

}  // namespace argvet::looks
