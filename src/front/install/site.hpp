#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"

namespace argvet {

/// Where and how one host's hooks are registered. Lists are written "a|b".
struct Site {
  enum class Layout : std::uint8_t {
    /// `hooks.EVENT` lists groups, each with a matcher and hooks of its own.
    groups,
    /// `hooks.EVENT` lists the hooks, and the file has a `version`.
    list,
    /// The whole file is argvet's plugin.
    plugin,
  };

  std::string_view host;
  std::string_view title;
  std::string_view programs;
  /// The user's settings are in `folder` under the home directory, unless `variable` names another place.
  std::string_view folder;
  std::string_view variable;
  std::string_view file;
  std::string_view project_folder;

  Layout layout = Layout::groups;
  /// The first is the one that can stop a command.
  std::string_view events;
  /// The first is the shell tool.
  std::string_view matcher;
  /// The hook's entry, with its command left empty.
  std::string_view entry;
  std::string_view command_key = "command";
  /// A payload of this host's, with `@` for the command.
  std::string_view sample;
  /// What is left for the person to do once the hook is registered: always, and for a project's file.
  std::string_view trust_step;
  std::string_view project_trust_step;

  std::string user_folder(const Environment& environment) const;
  /// Whether its program is on the `PATH`, or it has run here.
  bool is_present(const Environment& environment) const;
};

std::span<const Site> all_sites();

/// A file that may hold a registration.
struct Place {
  const Site* site;
  std::string file;
  bool in_project = false;
};

Place user_place(const Site& site, const Environment& environment);
Place project_place(const Site& site, const Environment& environment);

/// The top of the git working tree around the current directory, or else that directory.
std::string project_root(const Environment& environment);

/// This program's absolute path. A link to it on the `PATH` is preferred, since it outlives an upgrade.
std::string own_path();

}  // namespace argvet
