#pragma once

#include <string>

#include "saves/restore/history.hpp"

namespace argvet {

/// The selected changes as a unified diff: up to the present if the selection is forced, and else up to the last of
/// them. If it `hides_secrets`, files of secrets are only named, and credentials in others are redacted.
std::string diff_of(saves::History& history, const saves::Selection& selection, const Environment& environment,
                    bool hides_secrets);

}  // namespace argvet
