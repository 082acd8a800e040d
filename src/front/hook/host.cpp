#include "front/hook/host.hpp"

#include "base/text.hpp"
#include "front/common/json.hpp"

namespace argvet {
namespace {

constexpr Form kClaudeDeny{
    R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":@}})"};
constexpr Form kClaudeAsk{
    R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":@}})"};
constexpr Form kClaudeWarn{
    R"({"systemMessage":@,"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":@}})"};
constexpr Form kSystemMessage{R"({"systemMessage":@})"};
constexpr Form kContextAfter{R"({"hookSpecificOutput":{"hookEventName":%,"additionalContext":@}})"};
constexpr Form kDecisionDeny{R"({"decision":"deny","reason":@})"};
constexpr Form kStandardError{.on_standard_error = true};

constexpr Host kHosts[] = {
    {.name = "claude", .deny = kClaudeDeny, .ask = kClaudeAsk, .warn = kClaudeWarn, .takes_rewritten_command = true},
    {.name = "codex", .deny = kClaudeDeny, .warn = kClaudeWarn},
    {.name = "gemini", .deny = kDecisionDeny, .warn = kSystemMessage, .warn_after = kContextAfter},
    {.name = "copilot",
     .deny = {R"({"permissionDecision":"deny","permissionDecisionReason":@})"},
     .ask = {R"({"permissionDecision":"ask","permissionDecisionReason":@})"},
     .warn = {R"({"type":"progress","message":@})"
              "\n"
              R"({"additionalContext":@})"}},
    {.name = "qwen", .deny = kClaudeDeny, .ask = kClaudeAsk, .warn = kSystemMessage, .warn_after = kContextAfter},
    {.name = "cursor",
     .deny = {R"({"permission":"deny","user_message":@,"agent_message":@})", true, 2},
     .warn = kStandardError},
    {.name = "opencode", .deny = kDecisionDeny, .warn = {R"({"decision":"warn","reason":@})"}},
};

constexpr Host kBare{.name = "bare", .deny = {.on_standard_error = true, .status = 2}, .warn = kStandardError};

}  // namespace

Reply Form::with(std::string_view text, std::string_view event) const {
  Reply reply{.err = on_standard_error ? concat({text, "\n"}) : "", .status = status};
  for (const char c : json) {
    if (c == '@' || c == '%') {
      reply.out += dump(c == '@' ? text : event);
    } else {
      reply.out += c;
    }
  }
  if (!json.empty()) reply.out += '\n';
  return reply;
}

std::span<const Host> all_hosts() { return kHosts; }

const Host* find_host(std::string_view name) {
  for (const Host& host : kHosts) {
    if (host.name == name) return &host;
  }
  return nullptr;
}

const Host& bare_host() { return kBare; }

}  // namespace argvet
