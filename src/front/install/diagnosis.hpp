#pragma once

#include <optional>
#include <vector>

#include "hosts/common/inspection.hpp"

// Why a registered hook might not stop a command.
namespace argvet {

/// Runs the entry's command as its host would, on one sample that must be denied and one that must pass.
std::optional<Problem> probe(const HookFile& file, const HookEntry& entry, const Environment& environment);

/// What in the host's own settings keeps it from running the entry here. Only `with_version` starts the host's program.
std::vector<Problem> inspect(const HookFile& file, const HookEntry& entry, const Environment& environment,
                             bool with_version);

/// Whether the host has run since the file registered the hook, and the hook has not heard from it.
std::optional<Problem> check_silence(const HookFile& file, const Environment& environment);

/// " Run `argvet install HOST`."
std::string install_advice(const HookFile& file);

}  // namespace argvet
