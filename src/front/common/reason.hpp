#pragma once

#include <string>
#include <string_view>

#include "engine/report.hpp"

namespace argvet {

/// What an agent is told: for each finding, strictest first, its rule id, the offending part, why, and what to run
/// instead. It is short even if the command is long, and holds no control character but the newline.
std::string reason_for(const Report& report);

/// The rule and the cause of the strictest finding, and then `offer`, in as little as a host shows a person of a
/// denial.
std::string headline_for(const Report& report, std::string_view offer);

/// What a person is asked: the findings without the advice, which is written for the agent.
std::string question_for(const Report& report);
/// That advice.
std::string advice_for(const Report& report);

}  // namespace argvet
