#pragma once

#include <string>
#include <string_view>

namespace argvet {

/// What the hook process says.
struct Reply {
  std::string out;
  std::string err;
  int status = 0;
};

/// One way for a text to reach a host: JSON with `@` where the text goes, and `%` for a second text.
struct Form {
  std::string_view json;
  bool on_standard_error = false;
  int status = 0;

  bool exists() const { return !json.empty() || on_standard_error; }
  Reply with(std::string_view text, std::string_view second = {}) const;
};

/// What to say at one event without stopping anything. One of the texts may be empty.
struct Notice {
  std::string_view event;
  std::string_view for_agent;
  std::string_view for_person;

  /// For a host that shows one text to both.
  std::string joined() const;
};

/// Claude Code's way, which most hosts share.
Reply as_context_and_message(const Notice& notice);

// The forms that several hosts share.
inline constexpr Form kPreToolUseDeny{
    R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":@}})"};
inline constexpr Form kPreToolUseAsk{
    R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":@}})"};
inline constexpr Form kPreToolUseWarn{
    R"({"systemMessage":@,"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":@}})"};
inline constexpr Form kSystemMessage{R"({"systemMessage":@})"};
inline constexpr Form kDecisionDeny{R"({"decision":"deny","reason":@})"};
inline constexpr Form kPermissionRequestDeny{
    R"({"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":@}}})"};

}  // namespace argvet
