#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "paths/ignore.hpp"
#include "proof/permission_matcher.hpp"
#include "proof/proof.hpp"

namespace argvet::proof {

/// What a program may show of a file: its name, size and the like, or also what it holds.
enum class Use : std::uint8_t { name, contents };

/// Which files a program reaches below a folder. Names are shell patterns for a base name.
struct Walk {
  bool follows_links = false;
  /// It also goes into a link to a folder.
  bool enters_links = true;
  /// If there are any, only such files count, hidden and ignored ones too.
  std::vector<std::string> only_names;
  std::vector<std::string> skipped_files;
  std::vector<std::string> skipped_folders;
  bool skips_hidden = false;
  bool skips_ignored = false;
  /// The names will be split at blanks or read as globs again.
  bool needs_plain_names = false;
};

/// Checks that files lie in the project, are no secrets, and are under no rule of the user's. Paths are absolute, and
/// spelled as the kernel gets them. All throw Gap.
class ProjectFiles {
 public:
  ProjectFiles(const Claim& claim, const PermissionMatcher& permissions);

  std::string real_path_inside(std::string_view path);
  bool exists(std::string_view path) const;
  /// What a glob may match, under any of the user's shell options.
  std::vector<std::string> matches_of(std::string_view pattern);

  void check(std::string_view path, Use use);
  void check_below(const std::string& path, Use use, const Walk& walk);
  /// For a version that git shows, which need not be the one on disk.
  void check_committed(std::string_view path) const;
  void check_new(std::string_view path, bool is_folder, bool needs_plain_name);

 private:
  void check_permission(std::string_view path, Access access) const;
  void check_contents(const std::string& real) const;
  void walk_folder(const std::string& real, Use use, const Walk& walk, std::set<std::string>& seen);
  bool is_skipped(const std::string& path, bool is_folder, const Walk& walk);
  std::vector<Workspace::Child> children_of(const std::string& folder);

  const Claim& claim_;
  const PermissionMatcher& permissions_;
  Workspace* workspace_;
  std::string root_;
  Deadline deadline_;
  std::optional<IgnoreFiles> ignores_;
  std::size_t entries_seen_ = 0;
};

/// Whether the shell and xargs leave it as it is, and no program takes it for an option.
bool is_plain_name(std::string_view path);

}  // namespace argvet::proof
