#pragma once

#include "evidence/inspector.hpp"

// What the workspace says of the courses of events in which a `cd` fails.
namespace argvet::evidence {

/// Whether the invocation is reached only if a `cd` fails that will not.
bool is_ruled_out(Inspector& inspector, const Invocation& invocation);

/// Whether every assumed failure that leads to the invocation will happen, as when there is none.
bool is_foreseen(Inspector& inspector, const Invocation& invocation);

}  // namespace argvet::evidence
