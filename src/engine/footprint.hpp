#pragma once

#include "base/request.hpp"
#include "evidence/saved_work.hpp"
#include "flow/trace.hpp"

namespace argvet {

/// What the traced command may do to this machine's files. It is read-only only if every part of it is known to be.
Footprint footprint_of(const Trace& trace, const Environment& environment);

}  // namespace argvet
