#pragma once

#include <optional>
#include <string>

#include "base/shell_kind.hpp"
#include "front/common/command.hpp"

namespace argvet {

/// `--shell bash|zsh`.
class ShellFlag {
 public:
  CommandOption option() { return {"--shell", &name_, "The shell that runs the command", "SHELL", {"bash", "zsh"}}; }

  ShellKind shell() const { return name_ == "zsh" ? ShellKind::zsh : ShellKind::bash; }
  std::optional<ShellKind> if_given() const { return name_.empty() ? std::nullopt : std::optional(shell()); }

 private:
  std::string name_;
};

}  // namespace argvet
