#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "front/approve/permission.hpp"
#include "front/common/reason.hpp"
#include "front/hook/outcome.hpp"

namespace argvet {

HookOutcome permission_request(const Payload& payload, const Environment& environment) {
  // Saying nothing leaves the question with the person.
  if (is_one_of(payload.permission_mode, payload.host->approving.planning_modes)) return {};
  const ToolCall call{payload.tool_name,      payload.command,      payload.description,
                      payload.leaves_sandbox, payload.conversation, payload.subagent};
  Approval approval = payload.too_long ? refusal(Unreadable::kTooLong) : decide_call(call, environment);
  if (approval.is_for_person) return {};
  if (approval.approved() && (!payload.host->replies.takes_rewritten_command || !payload.lender.empty())) {
    approval = refusal("host-cannot-rewrite");
  }
  if (approval.approved()) {
    const Json output = {{"hookEventName", "PermissionRequest"}, {"decision", permission_answer(call, approval)}};
    return {{.out = dump({{"hookSpecificOutput", output}}) + '\n'}};
  }
  LogRecord record = record_of(payload, environment);
  add_findings(record, approval.report);
  return {kPermissionRequestDeny.with(reason_for(approval.report)), record};
}

}  // namespace argvet
