#include "hosts/common/marketplace.hpp"

#include <map>

#include "base/text.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

std::string_view plugin_name(std::string_view id) { return id.substr(0, id.find('@')); }

std::string_view marketplace_name(std::string_view id) { return id.substr(id.find('@') + 1); }

/// Only the user's own settings are believed, since `doctor` runs what it finds there.
std::string folder_in_place(const HostSettings& settings, std::string_view id) {
  const Json::json_pointer place = Json::json_pointer("/extraKnownMarketplaces") / std::string(marketplace_name(id));
  const Json source = settings.setting_in(settings.user_file("settings.json"), (place / "source").to_string().c_str());
  if (text_member(source, "source") != "directory") return {};
  const std::string marketplace = normal_path(settings.environment.home, text_member(source, "path"));
  for (const Json& plugin : settings.setting_in(marketplace + "/.claude-plugin/marketplace.json", "/plugins")) {
    if (text_member(plugin, "name") == plugin_name(id) && !text_member(plugin, "source").empty())
      return normal_path(marketplace, text_member(plugin, "source"));
  }
  return {};
}

}  // namespace

std::string plugin_below(std::string_view folder, std::string_view id) {
  return concat({folder, normal_path("/", concat({marketplace_name(id), "/", plugin_name(id)}))});
}

std::vector<InstalledPlugin> plugins_listed_in(const HostSettings& settings, const std::vector<std::string>& files,
                                               std::string (*copy_of)(const HostSettings&, const std::string& id)) {
  std::map<std::string, bool> enabled;
  for (const std::string& file : files) {
    const Json listed = settings.setting_in(file, "/enabledPlugins");
    if (!listed.is_object()) continue;
    for (auto plugin = listed.begin(); plugin != listed.end(); ++plugin) enabled[plugin.key()] = *plugin != false;
  }
  std::vector<InstalledPlugin> plugins;
  for (const auto& [id, is_enabled] : enabled) {
    std::string folder = folder_in_place(settings, id);
    if (folder.empty()) folder = copy_of(settings, id);
    if (!folder.empty()) plugins.push_back({id, std::move(folder), is_enabled});
  }
  return plugins;
}

}  // namespace argvet
