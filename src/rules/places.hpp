#pragma once

#include <string>
#include <string_view>

#include "paths/classes.hpp"
#include "rules/context.hpp"

// What a path is, judging by its name alone.
namespace argvet {

/// The working tree; empty if the command starts in a folder that is no project, such as home or `/tmp`.
std::string_view project_tree(const RuleContext& context);

struct Protection {
  /// Such as "the home directory"; empty if it reaches nothing that is protected.
  std::string_view what;
  bool is_working_tree = false;
  /// It names everything in the folder, not the folder itself.
  bool contents_only = false;
};

/// Whether `path` may be the root, a system directory, a home, the working tree, a parent of it or its `.git`.
Protection protection_of(const RuleContext& context, const Path& path, Machine machine);

/// A path for a message, with home as `~`.
std::string shown(const RuleContext& context, const Path& path);

}  // namespace argvet
