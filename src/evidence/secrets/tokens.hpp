#pragma once

#include <string_view>
#include <vector>

namespace argvet::evidence {

/// A private key, or a token whose shape tells who issued it.
struct KnownCredential {
  /// "a GitHub token".
  std::string_view kind;
  /// Within the text. For a key, the first line of its body.
  std::string_view value;
  bool is_private_key = false;
};

/// In order, and without placeholders such as `ghp_xxxx…`.
std::vector<KnownCredential> known_credentials_in(std::string_view text);

}  // namespace argvet::evidence
