#pragma once

#include "base/json_place.hpp"
#include "rules/rule.hpp"

namespace argvet {

/// Lays the fields of a `pattern` object over `pattern`, and refuses a result that could never match.
Pattern read_pattern(const JsonPlace& place, Pattern pattern);

}  // namespace argvet
