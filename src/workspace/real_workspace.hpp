#pragma once

#include <memory>

#include "base/workspace.hpp"

namespace argvet {

/// This machine's file system and git. Making one costs nothing: it looks only when it is asked.
std::unique_ptr<Workspace> real_workspace();

}  // namespace argvet
