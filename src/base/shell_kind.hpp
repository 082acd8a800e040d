#pragma once

#include <cstdint>

namespace argvet {

/// The shell whose rules a text is read by.
enum class ShellKind : std::uint8_t { bash, zsh };

}  // namespace argvet
