#include "hosts/common/fields.hpp"
#include "hosts/common/user_shell.hpp"
#include "hosts/known_hosts.hpp"
#include "hosts/opencode_plugin.hpp"

// OpenCode has no command hooks, so the payload and the replies are those of opencode_plugin.js.
namespace argvet {
namespace opencode {

constexpr Tool kTools[] = {
    {"bash|shell", ToolKind::shell, "command"},
    {"read", ToolKind::read, "filePath"},
    {"write", ToolKind::write, "filePath"},
    {"edit|multiedit", ToolKind::edit, "filePath"},
    {"apply_patch|patch", ToolKind::patch, "patchText"},
};

bool recognize(const PayloadFields& fields) { return fields.first_of("hook_event_name") == "tool.execute.before"; }

ShellKind shell() { return shell_in("SHELL").value_or(kSystemShell); }

}  // namespace opencode

constinit const Host kOpenCode{
    .name = "opencode",
    .title = "OpenCode",
    .programs = "opencode",
    .payload = {.recognize = opencode::recognize,
                .before_events = "tool.execute.before",
                .call_directory = "tool_input.workdir"},
    .replies = {.deny = kDecisionDeny, .warn = {R"({"decision":"warn","reason":@})"}},
    .tools = opencode::kTools,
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
                     .earlier_plugins = "940fc51c9e91d6afd134aa90754f0e4fd58751dd88cb2d4df6e5f45b5e76b4ac",
                     .fail_closed = R"({"failClosed":true})",
                     .sample =
                         R"({"hook_event_name":"tool.execute.before","tool_name":"bash","tool_input":{"command":@}})"},
};

}  // namespace argvet
