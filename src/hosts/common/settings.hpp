#pragma once

#include <stdexcept>
#include <string_view>

#include "base/json/json.hpp"

namespace argvet {

/// A settings file that cannot be read or changed without loss. The message completes "The file …".
struct SettingsError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool is_blank_settings(std::string_view text);

/// The object in a settings file; a blank file is an empty one. Throws SettingsError.
Json parse_settings(std::string_view text, bool allow_comments);

}  // namespace argvet
