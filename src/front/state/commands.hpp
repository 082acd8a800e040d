#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command log_command();
Command allow_command();
Command allow_once_command();

}  // namespace argvet
