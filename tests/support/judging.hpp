#pragma once

#include <string>
#include <string_view>

#include "engine/analyze.hpp"

// Reports as short texts, so that a test is one line with the command and what is expected.
namespace argvet {

inline Report judged(std::string_view command, const Registry& registry = {}, Workspace* workspace = nullptr) {
  const Environment environment{.cwd = "/home/dev/project",
                                .home = "/home/dev",
                                .config_home = "/home/dev/.config",
                                .state_home = "/home/dev/.local/state"};
  return analyze({.command = command, .environment = environment, .list_commands = true}, registry, workspace);
}

/// The ids of the rules that fire, with a blank between them.
inline std::string rules_for(std::string_view command, const Registry& registry = {}) {
  std::string ids;
  for (const Finding& finding : judged(command, registry).findings) ids += (ids.empty() ? "" : " ") + finding.rule;
  return ids;
}

}  // namespace argvet
