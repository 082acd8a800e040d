#pragma once

#include "programs/program.hpp"

namespace argvet {

/// Launches an interpreter's script as a program, if it is a framework's tool: `python manage.py`, `php artisan`.
/// `argv` is the script and its arguments.
void launch_project_tool(Call& call, std::span<const Word> argv);

}  // namespace argvet
