#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "base/workspace.hpp"

namespace argvet {

/// The files that decide what runs later: git's own, shell start-up files, the hosts' settings and argvet's
/// configuration. Letter case is ignored, as some file systems do.
class ProtectedPaths {
 public:
  /// `configuration` are the files in force. `tree` is the working tree's real path. `workspace` may be null.
  ProtectedPaths(const Environment& environment, std::span<const std::string_view> configuration, std::string_view tree,
                 Workspace* workspace);

  /// Whether the normal `path` is protected, or lies below something that is.
  bool covers(std::string_view path) const;
  /// Something protected that exists below `folder`, or that could be made there. With `existing`, only the former.
  std::optional<std::string> below(std::string_view folder, bool existing) const;
  /// A hidden, protected name that the shell pattern can match, whether or not it exists.
  std::optional<std::string> matched_by(std::string_view pattern) const;

 private:
  void add(std::string_view folder, std::string_view names);
  bool has_protected_name(std::string_view path) const;

  std::string tree_;
  Workspace* workspace_;
  /// Those that count in any folder, written "a|b".
  std::string names_;
  /// Where hosts keep further working trees, each with a slash at both ends.
  std::vector<std::string> worktrees_;
  /// Each place as it is named, and where it really is.
  std::vector<std::string> places_;
};

}  // namespace argvet
