#pragma once

#include <span>
#include <string>

#include "base/json/json.hpp"
#include "front/state/log.hpp"

namespace argvet {

/// The object that `log --stats --json` prints. `records` are oldest first.
Json stats_of(std::span<const LogRecord> records);
std::string describe_stats(const Json& stats);

}  // namespace argvet
