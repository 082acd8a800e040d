#pragma once

#include <vector>

#include "hosts/common/inspection.hpp"

namespace argvet {

/// The hosts that have a registration of their own.
std::vector<const Host*> installable_hosts();
/// Whether its program is on the `PATH`, or it has run here.
bool is_present(const Host& host, const Environment& environment);

HookFile user_hook_file(const Host& host, const Environment& environment);
/// `install --project` writes the first.
std::vector<HookFile> project_hook_files(const Host& host, const Environment& environment);

}  // namespace argvet
