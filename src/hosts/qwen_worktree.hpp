#pragma once

#include <optional>
#include <string>

#include "base/workspace.hpp"
#include "hosts/common/payload.hpp"

namespace argvet::qwen {

/// The folder in which the payload's subagent works, by Qwen Code's records of it. `main_folder` is the main agent's,
/// which is all that the payload names. Nothing if it has a worktree, and the records do not tell which.
std::optional<std::string> subagent_folder(const Payload& payload, const std::string& main_folder,
                                           Workspace& workspace);

}  // namespace argvet::qwen
