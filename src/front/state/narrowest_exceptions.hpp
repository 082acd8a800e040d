#pragma once

#include <string>

#include "base/json/json.hpp"
#include "front/state/log.hpp"

namespace argvet {

/// The exceptions, as a configuration file lists them, that let a refused command through and as little else as
/// possible. Paths within `project`, unless that is empty, are relative to it. `environment` is the refusal's.
/// Throws UsageError if there are none, or only ones that would let through what the user has not seen.
Json narrowest_exceptions(const LogRecord& refusal, const Environment& environment, const std::string& project);

}  // namespace argvet
