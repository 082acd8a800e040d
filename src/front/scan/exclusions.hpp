#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace argvet {

/// Patterns in the format of .gitignore, relative to one folder.
class IgnorePatterns {
 public:
  void add(std::string_view line);

  enum class Ruling { none, ignored, kept };
  /// By the last pattern that matches.
  Ruling ruling_on(std::string_view relative_path, bool is_folder) const;

 private:
  struct Pattern {
    std::vector<std::string> components;
    bool keeps = false;
    bool only_folders = false;
  };
  std::vector<Pattern> patterns_;
};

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
  struct Folder {
    IgnorePatterns patterns;
    bool is_repository = false;
    bool is_in_repository = false;
  };
  const Folder& folder_at(std::string_view path);

  std::string directory_;
  IgnorePatterns excluded_;
  std::map<std::string, Folder, std::less<>> folders_;
};

}  // namespace argvet
