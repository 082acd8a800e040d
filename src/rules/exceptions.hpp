#pragma once

#include "rules/context.hpp"

namespace argvet {

/// Whether one of the configuration's exceptions certainly covers the match.
bool covers(const RuleContext& context, const Exception& exception, const Match& match);

}  // namespace argvet
