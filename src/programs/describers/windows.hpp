#pragma once

#include <span>

#include "programs/program.hpp"

namespace argvet {

/// If `text` can only be meant for cmd or PowerShell, the argv that hands it to that.
std::span<const Word> windows_shell_for(Call& call, const Word& text);

}  // namespace argvet
