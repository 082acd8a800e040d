#include "front/approve/permission.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "front/common/host_permissions.hpp"
#include "front/common/reason.hpp"
#include "front/saves/recording.hpp"
#include "policy/configuration.hpp"
#include "proof/permission_matcher.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {

namespace {

/// The host takes the approver's answer for the person's, whatever its own rules say.
std::optional<Approval> refusal_by_host_rule(std::string_view command, const Environment& environment) {
  constexpr std::string_view kRule = "host-rule-applies";
  const std::unique_ptr<Workspace> workspace = real_workspace();
  for (const Host* host : all_hosts()) {
    if (!host->replies.takes_rewritten_command) continue;
    const PermissionRules permissions = read_permissions(*host, environment, *workspace);
    const PermissionRule* rule = nullptr;
    std::string detail = permissions.unread_file.empty() ? "" : permissions.unread_file + " cannot be read.";
    try {
      rule = proof::permission_rule_for({.command = command, .environment = environment}, permissions, *workspace);
    } catch (const Unreadable& error) {
      detail = error.detail;
    }
    if (rule != nullptr) detail = concat({rule->file, " has the rule `", rule->text, "`."});
    if (detail.empty()) continue;
    Approval approval = refusal(kRule, detail);
    approval.is_for_person = rule == nullptr || !rule->denies;
    return approval;
  }
  return std::nullopt;
}

}  // namespace

Approval decide_call(const ToolCall& call, const Environment& environment, std::span<const std::string> rule_files) {
  if (call.tool != "Bash")
    return refusal("tool-not-shell", concat({"The tool is \"", shortened(call.tool, 80), "\"."}));
  if (!call.command) return refusal("command-missing");
  if (call.leaves_sandbox) return refusal("sandbox-exit-requested");
  const Configuration configuration = load_configuration(environment, rule_files);
  if (!configuration.errors.empty()) return refusal("configuration-unloadable", configuration.errors.front() + ".");
  const auto recorder = recorder_for(environment, configuration.registry,
                                     {.author = {call.conversation, call.subagent},
                                      .call = concat({saves::kNoCallId, saves::digest_of_bytes(*call.command)}),
                                      .may_repeat = true,
                                      .command = [&] { return *call.command; }});
  Approval approval =
      decide_approval(*call.command, environment, configuration.registry, real_workspace().get(), recorder.get());
  if (recorder)
    recorder->conclude(approval.approved() ? saves::Recorder::Answer::silent : saves::Recorder::Answer::refused);
  if (approval.approved() && Json::parse(dump(approval.handed_back)) != approval.handed_back) {
    return refusal("tree-group-broken", "The directory's name is not UTF-8, so JSON would change it.");
  }
  if (!approval.approved()) return approval;
  if (std::optional<Approval> refused = refusal_by_host_rule(*call.command, environment)) return *std::move(refused);
  return approval;
}

Json permission_answer(const ToolCall& call, const Approval& approval) {
  if (!approval.approved()) return {{"behavior", "deny"}, {"message", reason_for(approval.report)}};
  Json input = {{"command", approval.handed_back}};
  if (call.description) input["description"] = *call.description;
  return {{"behavior", "allow"}, {"updatedInput", std::move(input)}};
}

}  // namespace argvet
