#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command scan_command();

}  // namespace argvet
