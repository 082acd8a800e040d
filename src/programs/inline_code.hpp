#pragma once

#include "programs/program.hpp"

namespace argvet {

/// Adds to `call` what code in another language launches and removes.
void describe_code(const Code& code, Call& call);

}  // namespace argvet
