#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json/json.hpp"
#include "hosts/common/host.hpp"

// The file that stands in for a hook where a host has only plugins. `install` fills in two of its constants.
namespace argvet {

enum class PluginAge : std::uint8_t { current, earlier_release, edited };

bool is_argvets_plugin(std::string_view text);
PluginAge age_of_plugin(const Host& host, std::string_view text);

/// The shell command that it runs. Throws SettingsError if the text is someone else's.
std::string line_in_plugin(const Host& host, std::string_view text);
Json options_in_plugin(std::string_view text);
std::string new_plugin(const Host& host, std::string_view line, bool fail_closed);

}  // namespace argvet
