#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hosts/common/inspection.hpp"

// Plugins in Claude Code's format, which several hosts install from marketplaces.
namespace argvet {

/// From a plugin's folder.
inline constexpr std::string_view kPluginHooks = "hooks/hooks.json";

/// Set to its folder by the launcher of argvet's plugin.
inline constexpr const char* kPluginVariable = "ARGVET_PLUGIN_ROOT";

struct InstalledPlugin {
  /// "NAME@MARKETPLACE".
  std::string id;
  std::string folder;
  bool enabled = true;
};

/// `folder`/MARKETPLACE/NAME.
std::string plugin_below(std::string_view folder, std::string_view id);

/// Those that `enabledPlugins` lists in `files`, of which the last counts. A marketplace that is a folder is read in
/// place; for any other, `copy_of` says where the host has put the plugin.
std::vector<InstalledPlugin> plugins_listed_in(const HostSettings& settings, const std::vector<std::string>& files,
                                               std::string (*copy_of)(const HostSettings&, const std::string& id));

}  // namespace argvet
