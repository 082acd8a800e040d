#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace argvet {

/// Each value of `key` in what `git config --list -z` prints, in order. A key without a value is "true".
inline std::vector<std::string> git_settings_in(std::string_view listing, std::string_view key) {
  std::vector<std::string> values;
  for (const std::string_view entry : Split(listing, '\0')) {
    const std::size_t end = entry.find('\n');
    if (equal_ignoring_case(entry.substr(0, end), key))
      values.emplace_back(end == npos ? "true" : entry.substr(end + 1));
  }
  return values;
}

}  // namespace argvet
