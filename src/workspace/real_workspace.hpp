#pragma once

#include <sys/stat.h>

#include <chrono>
#include <memory>

#include "base/workspace.hpp"

namespace argvet {

/// This machine's file system and git. Making one costs nothing: it looks only when it is asked. All its runs of git
/// together may take `patience`.
std::unique_ptr<Workspace> real_workspace(std::chrono::milliseconds patience = std::chrono::seconds(2));

Workspace::FileStatus file_status_from(const struct stat& facts);

}  // namespace argvet
