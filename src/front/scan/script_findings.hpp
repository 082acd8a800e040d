#pragma once

#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/request.hpp"
#include "engine/report.hpp"
#include "rules/registry.hpp"

// The engine refuses a command that it cannot read whole. In a file, the rest should still be judged.
namespace argvet {

/// A file is parsed whole, even if it has to be judged in parts.
inline constexpr Limits kFileLimits{.text_bytes = 16 << 20, .steps = 64'000'000};

bool has_syntax_error(std::string_view script);

/// The findings in all of a script that can be read, and its first syntax error. Their positions are not set.
std::vector<Finding> analyze_script(std::string_view script, const Environment& environment, const Registry& registry);

}  // namespace argvet
