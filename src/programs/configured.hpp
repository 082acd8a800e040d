#pragma once

#include <vector>

#include "programs/format/spec.hpp"

namespace argvet {

struct JsonPlace;

/// Appends the `"programs"` of a configuration file. A spec adds to what is known of its name. Throws ConfigError.
void add_configured_programs(const JsonPlace& place, std::vector<NamedProgram>& programs);

}  // namespace argvet
