#include "front/saves/commands.hpp"
#include "front/cli/cli.hpp"
#include "front/common/subcommands.hpp"
#include "front/hook/hook.hpp"

namespace argvet {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(check_command());
  commands.push_back(explain_command());
  commands.push_back(hook_command());
  commands.push_back(approve_command());
  commands.push_back(batch_command());
  commands.push_back(scan_command());
  commands.push_back(lsp_command());
  commands.push_back(rules_command());
  commands.push_back(init_command());
  commands.push_back(trust_command());
  commands.push_back(install_command());
  commands.push_back(uninstall_command());
  commands.push_back(doctor_command());
  commands.push_back(saves_command());
  commands.push_back(undo_command());
  commands.push_back(rewind_command());
  commands.push_back(redo_command());
  commands.push_back(log_command());
  commands.push_back(allow_once_command());
  commands.push_back(allow_command());
  return commands;
}

}  // namespace argvet
