#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "front/install/registration.hpp"

// The functions of registration.hpp for `Layout::toml`. They add and remove whole lines, so every other byte stays.
namespace argvet {

std::vector<HookEntry> hooks_in_toml(std::string_view text);
std::string with_toml_hook(const Host& host, const std::string& text, const HookRequest& request);
std::optional<std::string> without_toml_hook(const Host& host, const std::string& text, std::string_view program,
                                             const std::optional<std::string>& original);

}  // namespace argvet
