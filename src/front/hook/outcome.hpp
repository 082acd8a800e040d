#pragma once

#include <optional>

#include "base/request.hpp"
#include "front/state/log.hpp"
#include "hosts/common/payload.hpp"

// What the hook makes of each event.
namespace argvet {

struct HookOutcome {
  Reply reply;
  std::optional<LogRecord> record;
};

/// Judges the call.
HookOutcome before_tool(const Payload& payload, const Environment& environment);

/// Passes on the warning that `before_tool` had no way to give the model.
HookOutcome after_tool(const Payload& payload, const Environment& environment);

/// Answers in place of a person, as the approver.
HookOutcome permission_request(const Payload& payload, const Environment& environment);

/// Who ran what and where, with no verdict yet.
LogRecord record_of(const Payload& payload, const Environment& environment);

}  // namespace argvet
