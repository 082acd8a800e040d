#pragma once

#include "engine/report.hpp"
#include "front/state/log.hpp"
#include "hosts/common/host.hpp"

namespace argvet {

/// How advice names this program. There is none on the `PATH` after `npx argvet install`, or with only the plugin.
std::string program_to_type(const Environment& environment);

/// Whether the host puts this record's call to a person.
bool is_question(const Host& host, const LogRecord& record);

/// The question, or the denial, in words for whoever reads it. `notes` are lines that follow the findings.
Reply question_or_denial(const Host& host, const Report& report, const LogRecord& record, std::string_view notes,
                         const Environment& environment);

}  // namespace argvet
