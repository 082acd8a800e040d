#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/look.hpp"

namespace argvet::evidence {

/// The entries that a path names now, as bash would expand it and the kernel would find them: links are resolved, but
/// one at the end only before a slash. A plain path is given even if it is missing. Nothing if that cannot be told.
std::optional<std::vector<std::string>> entries_named(const Look& look, const Path& path);

/// Whether a search or a loop passes on far fewer paths than `targets_of` gives, by a test that a look cannot decide.
bool overstates_targets(const Look& look, const Effect& effect);

/// The entries that a removal or a move takes away, each with all that lies below it.
std::optional<std::vector<std::string>> targets_of(const Look& look, const Effect& effect);

}  // namespace argvet::evidence
