#include "front/hook/payload.hpp"

#include "base/text.hpp"
#include "front/hook/fields.hpp"

namespace argvet {
namespace {

/// How much of a payload that is too long is read, to learn who sent it.
constexpr std::size_t kEnvelopeBytes = 16 << 10;

constexpr std::string_view kShellTools = "Bash|bash|Shell|shell|Monitor|monitor|run_shell_command";
constexpr std::string_view kBeforeEvents = "PreToolUse|preToolUse|BeforeTool|beforeShellExecution|tool.execute.before";
constexpr std::string_view kAfterEvents = "PostToolUse|PostToolUseFailure|AfterTool";

/// Variables such as CLAUDE_PROJECT_DIR tell nothing: other hosts set them too.
std::string_view sender_of(const PayloadFields& fields) {
  const std::string_view event = fields.first_of("hook_event_name");
  if (fields.find("toolName") != nullptr) return "copilot";
  if (fields.find("cursor_version") != nullptr || event == "beforeShellExecution") return "cursor";
  if (is_one_of(event, "BeforeTool|AfterTool")) return "gemini";
  if (event == "tool.execute.before") return "opencode";
  if (event.empty()) return {};
  if (is_one_of(fields.first_of("tool_name"), "run_shell_command|monitor")) return "qwen";
  return fields.find("turn_id") != nullptr ? "codex" : "claude";
}

void choose_host(Payload& payload, const PayloadFields& fields, const Host* named) {
  const Host* sender = find_host(sender_of(fields));
  if (named != nullptr || sender != nullptr) payload.host = named != nullptr ? named : sender;
  if (named == nullptr || named->name != "claude" || sender == nullptr) return;
  // Cursor would lose Claude Code's "ask". Copilot CLI honours all of its answers.
  if (sender->name == "cursor") payload.host = sender;
  const bool from_copilot = fields.find("timestamp") != nullptr && fields.find("transcript_path") == nullptr;
  if (sender->name == "cursor" || from_copilot) payload.lender = named->name;
}

Payload::Event event_named(std::string_view name) {
  if (name.empty() || is_one_of(name, kBeforeEvents)) return Payload::Event::before_tool;
  if (name == "PermissionRequest") return Payload::Event::permission_request;
  return is_one_of(name, kAfterEvents) ? Payload::Event::after_tool : Payload::Event::other;
}

Payload::Tool tool_named(std::string_view name) {
  if (name.empty() || is_one_of(name, kShellTools)) return Payload::Tool::shell;
  return equal_ignoring_case(name, "powershell") ? Payload::Tool::powershell : Payload::Tool::other;
}

std::optional<std::string> command_in(const PayloadFields& fields) {
  for (const std::string_view path : {"tool_input.command", "toolArgs.command", "command"}) {
    if (const std::string* command = fields.find(path)) return *command;
  }
  // Older releases of Copilot CLI send the arguments as JSON in a string.
  const PayloadFields arguments(fields.first_of("toolArgs"));
  const std::string* command = arguments.find("command");
  return command != nullptr ? std::optional(*command) : std::nullopt;
}

void read_permission_fields(Payload& payload, const PayloadFields& fields) {
  payload.tool_name = fields.first_of("tool_name");
  if (const std::string* description = fields.find("tool_input.description")) payload.description = *description;
  const std::string* unsandboxed = fields.find("tool_input.dangerouslyDisableSandbox");
  payload.leaves_sandbox = unsandboxed != nullptr && *unsandboxed != "false";
}

std::string directory_in(const PayloadFields& fields) {
  const std::string_view start = fields.first_of("cwd|workspace_roots.");
  const std::string_view own =
      fields.first_of("tool_input.dir_path|tool_input.directory|tool_input.workdir|tool_input.working_directory");
  return own.starts_with('/') || start.empty() ? std::string(own) : concat({start, "/", own});
}

}  // namespace

Payload read_payload(std::string_view text, const Host* named) {
  Payload payload{.too_long = text.size() > kMostPayloadBytes};
  const PayloadFields fields(payload.too_long ? text.substr(0, kEnvelopeBytes) : text);
  const std::string_view tool = fields.first_of("tool_name|toolName");
  choose_host(payload, fields, named);
  payload.event_name = fields.first_of("hook_event_name");
  payload.event = event_named(payload.event_name);
  payload.tool = tool_named(tool);
  payload.cwd = directory_in(fields);
  payload.transcript = fields.first_of("transcript_path");
  if (payload.too_long) return payload;

  if (!fields.error().empty()) {
    payload.fault = trim(text).empty() ? "is empty" : fields.error();
    return payload;
  }
  payload.command = command_in(fields);
  if (payload.event == Payload::Event::permission_request) read_permission_fields(payload, fields);
  // A monitor can also watch a socket.
  if (!payload.command && equal_ignoring_case(tool, "monitor")) payload.tool = Payload::Tool::other;
  if (!payload.command && payload.tool == Payload::Tool::shell) payload.fault = "holds no command";
  return payload;
}

}  // namespace argvet
