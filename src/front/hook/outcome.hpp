#pragma once

#include <optional>

#include "base/request.hpp"
#include "front/state/log.hpp"
#include "hosts/common/payload.hpp"
#include "rules/registry.hpp"

// What the hook makes of each event.
namespace argvet {

struct HookOutcome {
  Reply reply;
  std::optional<LogRecord> record;
  /// Its programs say which of the record's words are credentials.
  Registry registry;
};

/// Judges the call.
HookOutcome before_tool(const Payload& payload, const Environment& environment);

/// Saves, and tells of a loss. Notes that a questioned call ran, and passes on the warning that `before_tool` had no
/// way to give the model.
HookOutcome after_tool(const Payload& payload, const Environment& environment);

/// For a prompt, and the end of a turn or of a subagent.
HookOutcome between_calls(const Payload& payload, const Environment& environment);

/// Answers in place of a person, as the approver.
HookOutcome permission_request(const Payload& payload, const Environment& environment);

/// Logs the record, if there is one, so that `after_tool` finds it again.
void keep_record(const Payload& payload, const Environment& environment, const HookOutcome& outcome);

/// Who ran what and where, with no verdict yet.
LogRecord record_of(const Payload& payload, const Environment& environment);

}  // namespace argvet
