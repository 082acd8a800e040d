#pragma once

#include <string>

#include "saves/store/store.hpp"

// From format 1, in which each save was a snapshot and the index the only record. Its copies stay as they are.
namespace argvet::saves {

/// If the store has yet to be migrated, moves its index out of the way, and returns where that is. Else empty.
std::string set_aside_first_format(const std::string& folder);

/// Makes each save a step, whose changes lead to the next snapshot. Then removes `old_index`.
void migrate(const std::string& old_index, Store& store);

}  // namespace argvet::saves
