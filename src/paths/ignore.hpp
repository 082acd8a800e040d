#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/workspace.hpp"

namespace argvet {

/// Patterns in the format of .gitignore, relative to one folder.
class IgnorePatterns {
 public:
  void add(std::string_view line);

  /// `named` is ignored too, by a pattern without wildcards.
  enum class Ruling { none, kept, ignored, named };
  /// By the last pattern that matches the path itself.
  Ruling ruling_on(std::string_view relative_path, bool is_folder) const;
  /// Whether they ignore the path or a folder above it.
  bool cover(std::string_view relative_path, bool is_folder) const;

 private:
  struct Pattern {
    std::string glob;
    bool at_any_depth = false;
    bool only_folders = false;
    Ruling ruling = Ruling::ignored;
  };
  std::vector<Pattern> patterns_;
};

/// What the ignore files of a tree say, without starting git. It knows neither the user's own file nor what is tracked.
class IgnoreFiles {
 public:
  explicit IgnoreFiles(Workspace& workspace) : workspace_(workspace) {}

  /// On the absolute `path` itself. The files above it count up to the top of its repository, or outside one up to
  /// `root`.
  IgnorePatterns::Ruling ruling_on(std::string_view path, bool is_folder, std::string_view root);

 private:
  struct Folder {
    IgnorePatterns patterns;
    bool is_repository = false;
    bool is_in_repository = false;
  };
  const Folder& folder_at(std::string_view path);

  Workspace& workspace_;
  std::map<std::string, Folder, std::less<>> folders_;
};

}  // namespace argvet
