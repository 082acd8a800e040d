#include "front/hook/skip_prompts.hpp"

#include "base/text.hpp"
#include "front/common/host_permissions.hpp"
#include "proof/proof.hpp"
#include "workspace/real_workspace.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it in no header

namespace argvet {
namespace {

/// The host hands the same ones to its shell.
proof::Variables process_variables() {
  proof::Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

}  // namespace

Reply approval_if_harmless(const Payload& payload, const Environment& environment, const Configuration& configuration) {
  const Host& host = *payload.host;
  // A host that borrows the hook would let the approval override its user's rules.
  const bool is_plain_call =
      payload.lender.empty() && payload.command && payload.cwd.starts_with('/') && payload.tool == ToolKind::shell &&
      is_one_of(payload.tool_name, host.tools.empty() ? "" : host.tools.front().names) && !payload.leaves_sandbox &&
      is_one_of(payload.permission_mode, host.approving.prompting_modes);
  if (!configuration.skips_prompts || configuration.registry.settings().disabled || !is_plain_call) return {};
  const std::unique_ptr<Workspace> workspace = real_workspace();
  const std::string project = project_of(host, environment, *workspace);
  if (project.empty()) return {};
  const proof::Variables variables = process_variables();
  const PermissionRules permissions = read_permissions(host, environment, *workspace);
  if (proof::find_gap(
          {*payload.command, environment, payload.shell(), project, variables, permissions, workspace.get()}))
    return {};
  return host.approving.reply.with(
      "argvet proved that it only reads, or makes empty files and folders, in the project.");
}

}  // namespace argvet
