#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command approve_command();

}  // namespace argvet
