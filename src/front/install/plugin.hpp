#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hosts/common/host.hpp"

// The file that stands in for a hook where a host has only plugins. `install` fills in two of its constants.
namespace argvet {

enum class PluginAge : std::uint8_t { current, earlier_release, edited };

bool is_argvets_plugin(std::string_view text);
PluginAge age_of_plugin(const Host& host, std::string_view text);

/// These two throw SettingsError if the text is someone else's.
std::string program_in_plugin(std::string_view text);
/// A plugin that failed closed, as `old` may, goes on doing so. `old` is empty if there is none.
std::string new_plugin(const Host& host, std::string_view old, std::string_view program, bool fail_closed);

}  // namespace argvet
