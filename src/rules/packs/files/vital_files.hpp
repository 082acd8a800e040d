#pragma once

#include <optional>

#include "rules/context.hpp"

namespace argvet {

/// The rule that the effect breaks if it destroys a disk, or a file that the machine or the user's shell needs.
std::optional<RuleId> vital_file_rule(const RuleContext& context, const Effect& effect);

}  // namespace argvet
