#pragma once

#include <cstdint>

#include "base/save_limits.hpp"
#include "saves/store/store.hpp"

namespace argvet::saves {

/// Keeps the store within its limits of size and age, and clears what killed runs left. It costs next to nothing when
/// there is nothing to do. The copies of the save `keep` stay.
void sweep_if_due(Store& store, const SaveLimits& limits, std::int64_t keep, Time now, Deadline patience);

}  // namespace argvet::saves
