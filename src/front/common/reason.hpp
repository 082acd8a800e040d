#pragma once

#include <string>

#include "engine/report.hpp"

namespace argvet {

/// What an agent is told: for each finding, strictest first, its rule id, the offending part, why, and what to run
/// instead. It is short even if the command is long, and holds no control character but the newline.
std::string reason_for(const Report& report);

}  // namespace argvet
