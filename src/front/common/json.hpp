#pragma once

#include "base/json/json.hpp"
#include "engine/report.hpp"

namespace argvet {

/// The report format, schema 1.
Json to_json(const Report& report);
Json to_json(const Finding& finding);

}  // namespace argvet
