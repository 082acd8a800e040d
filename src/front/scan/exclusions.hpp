#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "paths/ignore.hpp"

namespace argvet {

/// Which files `scan` leaves out. Paths are absolute and normal.
class Exclusions {
 public:
  /// `patterns` are those of `--exclude`, relative to `directory`.
  Exclusions(std::string directory, const std::vector<std::string>& patterns);

  /// Whether `--exclude` matches it or a folder above it.
  bool excludes(std::string_view path, bool is_folder) const;
  /// Whether a .gitignore matches the path itself. Those above it count up to the top of its repository, or outside
  /// one up to `root`.
  bool git_ignores(std::string_view path, bool is_folder, std::string_view root);

 private:
  std::string directory_;
  IgnorePatterns excluded_;
  std::unique_ptr<Workspace> workspace_;
  IgnoreFiles ignore_files_;
};

}  // namespace argvet
