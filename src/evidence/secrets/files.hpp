#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "evidence/inspector.hpp"
#include "paths/classes.hpp"

namespace argvet::evidence {

/// Whether the effect's path may name a file that usually holds secrets: an environment file, a private key, or a
/// tool's store of credentials.
bool reaches_secret(Inspector& inspector, const Effect& effect);

/// What each such file that the path names holds by the time of the effect. A missing file has no entry. Nothing if
/// that cannot be told.
std::optional<std::vector<std::string_view>> secret_file_texts(Inspector& inspector, const Effect& effect);

/// A file of secrets that the shell runs, as with `source .env`.
struct SourcedSecrets {
  /// The reading of it.
  Effect effect;
  /// Nothing if it was not read.
  std::optional<std::string_view> text;
};

std::vector<SourcedSecrets> sourced_secrets(Inspector& inspector);

}  // namespace argvet::evidence
