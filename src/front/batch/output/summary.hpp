#pragma once

#include <string>

#include "front/batch/output/tally.hpp"
#include "front/common/terminal.hpp"

namespace argvet {

inline constexpr Capacity kSummaryCapacity{.examples_per_rule = 3, .example_bytes = 100, .listed = 50'000};

/// The run as text for a person. With a baseline, the changes take the place of the examples.
std::string summary_of(const Tally& tally, const Palette& palette);

/// Sentences that the HTML page shows too.
std::string describe_changes(const Tally& tally);
std::string describe_labels(const Tally& tally);

}  // namespace argvet
