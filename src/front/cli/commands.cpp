#include "front/cli/cli.hpp"

namespace argvet {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  return commands;
}

}  // namespace argvet
