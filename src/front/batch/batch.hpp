#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command batch_command();

}  // namespace argvet
