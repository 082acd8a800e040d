#pragma once

#include "front/common/command.hpp"

namespace argvet {

Command lsp_command();

}  // namespace argvet
