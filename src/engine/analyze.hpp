#pragma once

#include "base/request.hpp"
#include "base/workspace.hpp"
#include "engine/report.hpp"
#include "rules/registry.hpp"

namespace argvet {

/// The one entry point. `workspace` may be null. It keeps no state between calls and may run on many threads at once.
/// A command that cannot be read whole gives a block, never an exception.
Report analyze(const Request& request, const Registry& registry, Workspace* workspace);

}  // namespace argvet
