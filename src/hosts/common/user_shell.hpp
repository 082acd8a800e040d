#pragma once

#include <optional>

#include "base/shell_kind.hpp"

// Hints at the shell that a host runs. Each gives nothing for a shell that is neither bash nor zsh.
namespace argvet {

/// What hosts fall back to.
#ifdef __APPLE__
inline constexpr ShellKind kSystemShell = ShellKind::zsh;
#else
inline constexpr ShellKind kSystemShell = ShellKind::bash;
#endif

/// The shell whose path is in the variable.
std::optional<ShellKind> shell_in(const char* variable);
/// The shell in the user's passwd entry.
std::optional<ShellKind> login_shell();

}  // namespace argvet
