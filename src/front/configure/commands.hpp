#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command init_command();
Command trust_command();

}  // namespace argvet
