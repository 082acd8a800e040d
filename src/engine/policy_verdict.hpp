#pragma once

#include <functional>

#include "base/request.hpp"
#include "engine/report.hpp"
#include "rules/registry.hpp"

namespace argvet {

/// Judges one request by one registry.
using JudgeBy = std::function<Report(const Registry&)>;

/// The strictest of the verdicts by `registry` and by the others that its policy names.
Report judge_under_policy(const Registry& registry, Mode mode, const JudgeBy& judge);

}  // namespace argvet
