#include "front/approve/permission.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "front/common/reason.hpp"
#include "front/saves/saver_for.hpp"
#include "policy/configuration.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {

Approval decide_call(const ToolCall& call, const Environment& environment, std::span<const std::string> rule_files) {
  if (call.tool != "Bash")
    return refusal("tool-not-shell", concat({"The tool is \"", shortened(call.tool, 80), "\"."}));
  if (!call.command) return refusal("command-missing");
  if (call.leaves_sandbox) return refusal("sandbox-exit-requested");
  const Configuration configuration = load_configuration(environment, rule_files);
  if (!configuration.errors.empty()) return refusal("configuration-unloadable", configuration.errors.front() + ".");
  const auto saver = saver_for(environment, configuration.registry, call.conversation, [&] { return *call.command; });
  Approval approval =
      decide_approval(*call.command, environment, configuration.registry, real_workspace().get(), saver.get());
  if (approval.approved() && Json::parse(dump(approval.handed_back)) != approval.handed_back) {
    return refusal("tree-group-broken", "The directory's name is not UTF-8, so JSON would change it.");
  }
  return approval;
}

Json permission_answer(const ToolCall& call, const Approval& approval) {
  if (!approval.approved()) return {{"behavior", "deny"}, {"message", reason_for(approval.report)}};
  Json input = {{"command", approval.handed_back}};
  if (call.description) input["description"] = *call.description;
  return {{"behavior", "allow"}, {"updatedInput", std::move(input)}};
}

}  // namespace argvet
