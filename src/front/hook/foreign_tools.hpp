#pragma once

#include "hosts/common/payload.hpp"

namespace argvet {

/// Gives a call of a PowerShell tool, or of one that argvet does not know, the bash command that is judged in its
/// place. An unknown tool's name becomes the words of an unknown program, and an argument that is shell code or SQL
/// becomes a call of the program that runs it.
void add_foreign_tools_command(Payload& payload);

}  // namespace argvet
