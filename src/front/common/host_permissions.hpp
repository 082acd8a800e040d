#pragma once

#include <string>

#include "base/permission_rule.hpp"
#include "base/workspace.hpp"
#include "hosts/common/host.hpp"

namespace argvet {

/// The folder in which the host was started, if it says so and the command runs below it. Else the top of the working
/// tree, or the directory itself. Empty if the command has left the host's project.
std::string project_of(const Host& host, const Environment& environment, Workspace& workspace);

/// The `deny` and `ask` rules in all of the host's files that may be in force.
PermissionRules read_permissions(const Host& host, const Environment& environment, Workspace& workspace);

}  // namespace argvet
