#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hosts/common/host.hpp"

namespace argvet {

/// Room for a command at the default limit, even if JSON takes six bytes for each of its own.
inline constexpr std::size_t kMostPayloadBytes = 8 << 20;

/// The program that applies a patch tool's patch in a shell command.
inline constexpr std::string_view kPatchProgram = "apply_patch";

/// Set by the entry that `install --project` writes.
inline constexpr const char* kProjectEntryVariable = "ARGVET_PROJECT_ENTRY";

/// What a host tells the hook, in the same terms for all hosts.
struct Payload {
  enum class Event : std::uint8_t {
    before_tool,
    /// Also of a call that failed. Codex and Droid leave some calls without one.
    after_tool,
    permission_request,
    /// The person's own: not a notification, nor a subagent's task.
    prompt,
    /// The main agent's. The end of a session is one too, so it may come twice.
    turn_end,
    subagent_end,
    other,
  };

  const Host* host = &bare_host();
  /// The host that sent it. It differs from `host` if it takes its lender's replies.
  const Host* sender = host;
  /// The host whose registration ran the hook, if another one borrowed it.
  std::string_view lender;
  /// A project's entry ran the hook. The user's own may be run for the same call.
  bool from_project = false;
  /// The plugin ran the hook.
  bool from_plugin = false;
  bool bypasses_permissions = false;
  std::string permission_mode;
  Event event = Event::before_tool;
  std::string event_name;
  /// `harmless` at an event that is about no tool.
  ToolKind tool = ToolKind::shell;
  std::string tool_name;
  /// For a file tool, `add_equivalent_command` makes it from `operands`.
  std::optional<std::string> command;
  /// A file tool's paths, or its patch.
  std::vector<std::string> operands;
  /// For an unknown tool, each string in its arguments, after the key of the nearest member that holds it.
  std::vector<std::pair<std::string, std::string>> tool_arguments;
  /// After a tool: its command is still running.
  bool in_background = false;
  /// At a prompt: what the person typed.
  std::string prompt;
  /// It is read only for a permission request.
  std::optional<std::string> description;
  bool leaves_sandbox = false;
  /// With the call's own working directory folded in. It may be relative or empty.
  std::string cwd;
  /// The call runs in another folder than `cwd`, and nothing tells which.
  bool cwd_is_wrong = false;
  /// The two parts of `cwd`.
  std::string conversation_cwd;
  std::string call_cwd;
  /// The host's ids, each of which may be empty. The conversation and the turn are the main agent's, also in a
  /// subagent's payload. A call has a parent if it is one step of another call.
  std::string conversation;
  std::string subagent;
  std::string turn;
  std::string call;
  std::string parent_call;
  std::string transcript;
  /// It is longer than kMostPayloadBytes, and only its start was read.
  bool too_long = false;
  /// Completes "The hook's input …" if it cannot be understood.
  std::string fault;
  /// What `--shell` gave, which overrules what is known of the host.
  std::optional<ShellKind> named_shell;

  bool is_about_a_tool() const {
    return event == Event::before_tool || event == Event::after_tool || event == Event::permission_request;
  }
  void set_conversation_cwd(std::string folder);
  bool is_file_tool() const { return !operands.empty(); }
  /// The shell to read `command` as.
  ShellKind shell() const;
};

/// `named` is the host that `--host` gave, or null to tell it from the payload.
Payload read_payload(std::string_view text, const Host* named);

/// Gives a file tool's call the shell command that has the same effects, so that one engine judges both.
void add_equivalent_command(Payload& payload, const Environment& environment);

}  // namespace argvet
