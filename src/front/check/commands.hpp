#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command check_command();
Command explain_command();
Command rules_command();

}  // namespace argvet
