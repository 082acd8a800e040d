#pragma once

#include "base/json_place.hpp"
#include "programs/format/spec.hpp"

namespace argvet {

/// Reads the spec of the programs `names`, written "a|b". It adds to `base`, if there is one. Only a `built_in` spec
/// may name a describer. Throws ConfigError.
Program read_spec(const JsonPlace& place, std::string_view names, const Program* base, bool built_in);

}  // namespace argvet
