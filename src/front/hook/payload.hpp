#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "front/hook/host.hpp"

namespace argvet {

/// Room for a command at the default limit, even if JSON takes six bytes for each of its own.
inline constexpr std::size_t kMostPayloadBytes = 8 << 20;

/// What a host tells the hook, in the same terms for all hosts.
struct Payload {
  enum class Event : std::uint8_t { before_tool, after_tool, permission_request, other };
  enum class Tool : std::uint8_t { shell, powershell, other };

  const Host* host = &bare_host();
  /// The host whose registration ran the hook, if that is another: Copilot CLI and Cursor run Claude Code's hooks.
  std::string_view lender;
  Event event = Event::before_tool;
  std::string event_name;
  Tool tool = Tool::shell;
  std::optional<std::string> command;
  /// These three are read only for a permission request.
  std::string tool_name;
  std::optional<std::string> description;
  bool leaves_sandbox = false;
  /// With the call's own working directory folded in. It may be relative or empty.
  std::string cwd;
  std::string transcript;
  /// It is longer than kMostPayloadBytes, and only its start was read.
  bool too_long = false;
  /// Completes "The hook's payload …" if it cannot be understood.
  std::string fault;
};

/// `named` is the host that `--host` gave, or null to tell it from the payload.
Payload read_payload(std::string_view text, const Host* named);

}  // namespace argvet
