#pragma once

#include <string_view>
#include <vector>

namespace argvet::evidence {

/// A secret in a file. Both views lie within the file's text.
struct Secret {
  /// Empty if it has none, or if that could be a secret too.
  std::string_view name;
  std::string_view value;
};

/// The secrets in a file of settings, in order. A line that is no setting, comment or heading is a secret as a whole.
std::vector<Secret> secrets_in(std::string_view text);

/// Whether a variable so named is likely to hold a secret.
bool suggests_secret(std::string_view name);

/// Where `text` next holds `value`. A short value counts only as a whole word.
std::size_t find_secret(std::string_view text, std::string_view value, std::size_t from = 0);

}  // namespace argvet::evidence
