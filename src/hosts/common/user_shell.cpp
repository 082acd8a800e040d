#include "hosts/common/user_shell.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "paths/paths.hpp"

namespace argvet {
namespace {

std::optional<ShellKind> shell_at(const char* path) {
  const std::string_view name = base_name(path != nullptr ? path : "");
  if (name.starts_with("zsh")) return ShellKind::zsh;
  return name.starts_with("bash") ? std::optional(ShellKind::bash) : std::nullopt;
}

}  // namespace

std::optional<ShellKind> shell_in(const char* variable) { return shell_at(std::getenv(variable)); }

std::optional<ShellKind> login_shell() {
  const uid_t user = getuid();
#ifdef __APPLE__
  if (const passwd* entry = getpwuid(user)) return shell_at(entry->pw_shell);
#else
  // A static program cannot load the name services that getpwuid needs.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen("/etc/passwd", "re"), std::fclose);
  while (const passwd* entry = file ? fgetpwent(file.get()) : nullptr) {
    if (entry->pw_uid == user) return shell_at(entry->pw_shell);
  }
#endif
  // Logging in copied the entry's shell to this variable.
  return shell_in("SHELL");
}

}  // namespace argvet
