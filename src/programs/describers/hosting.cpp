#include "programs/describe.hpp"

// Services that host applications, repositories and packages, and the clients of coding agents.
namespace argvet {
namespace {

/// Starts the operands from `first`, which are an argv or one string of shell code.
void launch_after_subcommand(Call& call, Machine machine, std::size_t first = 1) {
  const std::span<const Word> command = call.args.operands_from(first);
  if (command.empty()) return;
  Launch& launch = call.launches.add(
      {.label = call.arena.join({call.name, " ", call.args.operands.front().text}), .machine = machine});
  if (contains(command.front().text, ' ')) {
    launch.script = shell_code(command.front());
  } else {
    launch.argv = command;
  }
}

}  // namespace

void describe_heroku(Call& call) {
  if (call.args.operand_is(0, "run|run:detached")) launch_after_subcommand(call, Machine::throwaway);
  if (call.args.operand_is(0, "run:inside")) launch_after_subcommand(call, Machine::remote, 2);
  if (call.args.operand_is(0, "redis:cli")) {
    call.launches.add({.label = "heroku redis:cli",
                       .argv = {call.arena.keep(call.literal("redis-cli")), 1},
                       .machine = Machine::remote});
  }
}

void describe_railway(Call& call) {
  if (call.args.operand_is(0, "run|local")) launch_after_subcommand(call, Machine::local);
  if (call.args.operand_is(0, "ssh")) launch_after_subcommand(call, Machine::remote);
}

void describe_fly(Call& call) {
  const Word* command = call.args.value("-C|--command");
  if (command == nullptr || !call.args.operand_is(0, "ssh|console")) return;
  // No shell reads it.
  call.launches.add({.label = "fly console", .argv = split_quoted(call.arena, *command), .machine = Machine::remote});
}

}  // namespace argvet
