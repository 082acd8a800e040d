#pragma once

#include "base/request.hpp"
#include "hosts/common/payload.hpp"

namespace argvet {

/// A host that has both the plugin and `install`'s entry sends each event to both, perhaps at once. Whichever comes
/// first answers, so one that the host skips leaves no gap. Returns whether the other has come first; in doubt, false.
bool is_answered_by_other_entry(const Payload& payload, const Environment& environment);

}  // namespace argvet
