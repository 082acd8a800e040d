#include <algorithm>

#include "base/text.hpp"
#include "hosts/common/fields.hpp"
#include "hosts/common/inspection.hpp"
#include "hosts/common/user_shell.hpp"
#include "hosts/known_hosts.hpp"
#include "hosts/opencode_plugin.hpp"

// OpenCode has no command hooks, so the payload and the replies are those of opencode_plugin.js.
namespace argvet {
namespace opencode {

constexpr Tool kTools[] = {
    {"bash|shell", ToolKind::shell, "command"},          {"read", ToolKind::read, "filePath|path"},
    {"write", ToolKind::write, "filePath|path"},         {"edit|multiedit", ToolKind::edit, "filePath|path"},
    {"apply_patch|patch", ToolKind::patch, "patchText"},
};

constexpr std::string_view kHarmlessTools =
    "glob|grep|list|lsp|codesearch|webfetch|websearch|todowrite|todoread|task|subagent|skill|question|plan_enter|plan_"
    "exit";

constexpr Form kWarn{R"({"decision":"warn","reason":@})"};

bool recognize(const PayloadFields& fields) {
  const std::string_view event = fields.first_of("hook_event_name");
  return event.starts_with("tool.execute.") || is_one_of(event, "chat.message|session.idle|plugin.loaded");
}

/// The plugin adds it to the tool's output.
Reply write_notice(const Notice& notice) { return kWarn.with(notice.joined()); }

ShellKind shell() { return shell_in("SHELL").value_or(kSystemShell); }

/// Version 1 prints "1.19.5", and version 2 "opencode v2.2.5".
void inspect(Inspection& hook) {
  if (contains(hook.text_of(hook.file.path), "export default")) return;
  const std::string versions = hook.version_text();
  for (const std::string_view line : Split(versions, '\n')) {
    const std::string_view version = trim(line.substr(std::min(line.find_first_of("0123456789"), line.size())));
    if (parse_integer(*Split(version, '.')).value_or(0) < 2) continue;
    hook.report("cannot-load",
                {"OpenCode ", version, " cannot load ", hook.file.path,
                 ", so it runs unguarded. Run `argvet install opencode", hook.file.in_project ? " --project`." : "`."});
  }
}

}  // namespace opencode

constinit const Host kOpenCode{
    .name = "opencode",
    .title = "OpenCode",
    .programs = "opencode|opencode2",
    .payload = {.recognize = opencode::recognize,
                .before_events = "tool.execute.before",
                .after_events = "tool.execute.after|tool.execute.failed",
                .prompt_events = "chat.message",
                .end_events = "session.idle",
                .call_directory = "tool_input.workdir",
                .background = "tool_response.inBackground"},
    .replies = {.deny = kDecisionDeny, .warn = opencode::kWarn},
    .notices = {.agent_events = "tool.execute.before|tool.execute.after",
                .person_events = "tool.execute.before|tool.execute.after",
                .write = opencode::write_notice},
    .tools = opencode::kTools,
    .harmless_tools = opencode::kHarmlessTools,
    .shell = opencode::shell,
    .files = {.folder = "opencode",
              .in_config_home = true,
              .settings = "plugins/argvet.js",
              .project_settings = ".opencode/plugins/argvet.js",
              .configuration_names = ".opencode|opencode.json|opencode.jsonc"},
    .registration = {.file = "plugins/argvet.js",
                     .project_files = ".opencode/plugins/argvet.js",
                     .layout = HookRegistration::Layout::plugin,
                     .entry = kOpenCodePlugin,
                     .earlier_plugins = "940fc51c9e91d6afd134aa90754f0e4fd58751dd88cb2d4df6e5f45b5e76b4ac|"
                                        "0ed8c81467ef6df290ca2b91ef472eb3209cd5daac195e866a36210c563cf25b",
                     .fail_closed = R"({"failClosed":true})",
                     .sample =
                         R"({"hook_event_name":"tool.execute.before","tool_name":"bash","tool_input":{"command":@}})"},
    .inspect = opencode::inspect,
    .sessions = {.folder = "opencode", .in_data_home = true, .files = "*/opencode*.db|*/opencode*.db-wal"},
};

}  // namespace argvet
