#pragma once

#include <optional>
#include <span>
#include <string>

#include "front/approve/approval.hpp"
#include "front/common/json.hpp"

namespace argvet {

/// A call that a host wants permission for.
struct ToolCall {
  std::string tool;
  std::optional<std::string> command;
  std::optional<std::string> description;
  bool leaves_sandbox = false;
  std::string conversation;
  std::string subagent;
};

/// Decides on a call, under the configuration as it is now.
Approval decide_call(const ToolCall& call, const Environment& environment,
                     std::span<const std::string> rule_files = {});

/// `{"behavior": "allow", "updatedInput": …}` or `{"behavior": "deny", "message": …}`, as both the MCP tool and the
/// PermissionRequest hook answer.
Json permission_answer(const ToolCall& call, const Approval& approval);

}  // namespace argvet
