#pragma once

#include "base/request.hpp"

namespace argvet {

/// Sets `skip_prompts` in the user's own file and keeps the rest of it as it is. Throws UsageError.
void turn_on_skip_prompts(const Environment& environment, bool dry_run);

}  // namespace argvet
