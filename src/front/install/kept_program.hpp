#pragma once

#include <string>

#include "base/request.hpp"

// A path for the program that a host can rely on. What fails throws std::system_error.
namespace argvet {

/// This program's absolute path. A link to it on the `PATH` is preferred, since it outlives an upgrade.
std::string own_path();

/// Whether this program lies in `node_modules` or in the plugin, which an upgrade or a cleared cache takes away.
bool runs_from_package();

/// The path of argvet's own copy of the program, or of a link to it. There may be nothing there.
std::string kept_program(const Environment& environment);
/// Whether there is a kept program, and it is another than this one.
bool kept_program_differs(const Environment& environment);
/// Makes this program the kept one: by a copy if it runs from such a package, and else by a link.
void keep_program(const Environment& environment);
/// Returns whether there was one.
bool remove_kept_program(const Environment& environment);

}  // namespace argvet
