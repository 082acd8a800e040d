#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/budget.hpp"
#include "base/permission_rule.hpp"
#include "base/request.hpp"
#include "base/workspace.hpp"

namespace argvet::proof {

using Variables = std::map<std::string, std::string, std::less<>>;

/// A command, and all that decides what it does.
struct Claim {
  std::string_view command;
  const Environment& environment;
  ShellKind shell = ShellKind::bash;
  /// The folder that it must stay in.
  std::string project;
  /// The environment of the shell that will run it.
  const Variables& variables;
  const PermissionRules& permissions;
  /// Null to go by the text alone, which gives an estimate and no proof.
  Workspace* workspace = nullptr;
};

/// Nothing if the command is proved harmless, as docs/reference/approvals.md defines that. Else what is missing from
/// the proof.
std::optional<std::string> find_gap(const Claim& claim);

}  // namespace argvet::proof
