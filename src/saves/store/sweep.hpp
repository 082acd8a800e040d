#pragma once

#include "base/save_limits.hpp"
#include "saves/store/store.hpp"

namespace argvet::saves {

/// Once a day, and whenever the store has outgrown its limit, drops what has expired, and then the copies that matter
/// least. Returns whether a copy of lost work had to go before its time.
bool sweep_if_due(Store& store, const SaveLimits& limits, Time now, Deadline deadline);

}  // namespace argvet::saves
