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
/// Those that a shell script assigns to variables.
std::vector<Secret> secrets_in_script(std::string_view text);

/// Whether a variable so named is likely to hold a secret.
bool suggests_secret(std::string_view name);

/// The part of an environment variable's value that is secret, or an empty text. An environment is full of ids and
/// hashes, so this asks for more than `secrets_in` does.
std::string_view secret_of_variable(std::string_view name, std::string_view value);

/// Where `text` next holds `value`. A short value counts only as a whole word.
std::size_t find_secret(std::string_view text, std::string_view value, std::size_t from = 0);

}  // namespace argvet::evidence
