#pragma once

#include "engine/report.hpp"
#include "front/state/log.hpp"
#include "hosts/common/host.hpp"

namespace argvet {

/// Whether the host puts this record's call to a person.
bool is_question(const Host& host, const LogRecord& record);

/// The question, or the denial, in words for whoever reads it. `notes` are lines that follow the findings.
Reply question_or_denial(const Host& host, const Report& report, const LogRecord& record, std::string_view notes,
                         const Environment& environment);

}  // namespace argvet
