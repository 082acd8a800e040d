#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command saves_command();
Command undo_command();
Command rewind_command();
Command redo_command();

}  // namespace argvet
