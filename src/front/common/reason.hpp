#pragma once

#include <string>
#include <string_view>

#include "engine/report.hpp"

namespace argvet {

/// What an agent is told: for each finding, strictest first, its rule id, the offending part, why, and what to run
/// instead. It is short even if the command is long, and holds no control character but the newline.
/// A host may show a person only the first line, so `offer` ends that line, and the advice goes on the next.
std::string reason_for(const Report& report, std::string_view offer = {});

/// What a person is asked: the same without the advice, which is written for the agent.
std::string question_for(const Report& report);
/// That advice.
std::string advice_for(const Report& report);

}  // namespace argvet
