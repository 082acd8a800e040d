#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command install_command();
Command uninstall_command();
Command doctor_command();

}  // namespace argvet
