#pragma once

#include "front/common/command.hpp"

// Each is defined in the folder of src/front that holds the command.
namespace argvet {

Command check_command();
Command explain_command();
Command rules_command();
Command approve_command();
Command batch_command();
Command scan_command();
Command lsp_command();
Command init_command();
Command trust_command();
Command install_command();
Command uninstall_command();
Command doctor_command();
Command log_command();
Command allow_command();
Command allow_once_command();

}  // namespace argvet
