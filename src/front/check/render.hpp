#pragma once

#include <string>
#include <string_view>

#include "engine/report.hpp"
#include "front/common/terminal.hpp"

namespace argvet {

/// The report on `command` for a person: each finding with the offending part underlined.
std::string render(const Report& report, std::string_view command, const Palette& palette);

}  // namespace argvet
