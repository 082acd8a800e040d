#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hosts/common/host.hpp"

// The shell commands that `install` registers.
namespace argvet {

/// For the user's own file, which names the program by its path. With no `program`, what every line holds.
std::string hook_line(const Host& host, std::string_view program);

/// For a project's file, which is the same on every machine: it looks for the program in the usual places. If there is
/// none it has no opinion, or with `fail_closed` refuses the call.
std::string project_hook_line(const Host& host, bool fail_closed);
bool is_project_hook_line(const Host& host, std::string_view line);
/// The program that a project's line finds on this machine.
std::optional<std::string> program_for_projects(const Environment& environment);

/// Whether `install` wrote this line, for `program` or for another copy.
bool was_installed(const Host& host, std::string_view line, std::string_view program);
/// Whether it seems to run argvet's hook, whoever wrote it.
bool runs_argvet(const Host& host, std::string_view line, std::string_view program);

}  // namespace argvet
