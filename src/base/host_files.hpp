#pragma once

#include <string>
#include <string_view>

namespace argvet {

/// The files of an agent's host that rules protect. Each host in src/hosts fills one in. Lists are written "a|b".
struct HostFiles {
  /// The usual name of the user's folder, in the home directory or in `$XDG_CONFIG_HOME`.
  std::string_view folder;
  bool in_config_home = false;
  /// The files that register hooks or turn them off: within the user's folder, and from the top of a project. The
  /// hook is registered in the first.
  std::string_view settings;
  std::string_view project_settings;
  /// Within the user's folder.
  std::string_view credentials;
  /// All else that decides what the host runs: names that count in any folder, and paths from the home directory.
  std::string_view configuration_names;
  std::string_view configuration_paths;
  /// Where, from the top of a project, it keeps further working trees, which are no configuration.
  std::string_view worktrees;
};

/// From `$XDG_DATA_HOME`: where `argvet install` keeps a program that has no lasting path of its own.
inline constexpr std::string_view kKeptProgram = "argvet/bin/argvet";

/// Where a host keeps this user's files.
struct HostFolder {
  const HostFiles* files;
  /// Absolute and normal.
  std::string path;
};

}  // namespace argvet
