#pragma once

#include <string>

#include "front/batch/output/tally.hpp"

namespace argvet {

inline constexpr Capacity kPageCapacity{.examples_per_rule = 500, .example_bytes = 1000, .listed = 20'000};

/// The run as one HTML page that loads nothing else.
std::string page_of(const Tally& tally);

}  // namespace argvet
