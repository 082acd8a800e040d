#pragma once

#include "base/shell_kind.hpp"

namespace argvet {

struct ParseOptions {
  ShellKind shell = ShellKind::bash;
};

}  // namespace argvet
