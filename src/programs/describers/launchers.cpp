#include <algorithm>

#include "programs/describe.hpp"
#include "programs/describers/windows.hpp"

// Programs that run the command in their arguments.
namespace argvet {

void describe_sudo(Call& call) {
  if (call.args.has("-e|--edit")) return call.use_all(Access::edit, call.args.operands);
  if (call.args.has("-l|--list|-v|--validate|-V|--version")) return;
  std::span<const Word> argv = call.args.operands;
  const std::span<const Assignment> environment = take_assignments(call.arena, argv);
  if (!argv.empty()) {
    call.launches.add({.argv = argv,
                       .directory = call.args.value("-D|--chdir"),
                       .environment = environment,
                       .passes_variables = call.args.has("-E|--preserve-env")});
  } else if (call.args.has("-s|--shell|-i|--login")) {
    call.launches.add({.script = code_from_input(call, Language::shell)});
  }
}

void describe_env(Call& call) {
  std::span<const Word> argv = call.args.operands;
  const Word* directory = call.args.value("-C|--chdir");
  if (const Word* text = call.args.value("-S|--split-string")) {
    // The pieces are read as further arguments of env.
    argv = followed_by(call.arena, followed_by(call.arena, call.argv.first(1), split_quoted(call.arena, *text)), argv);
    call.launches.add({.label = "env -S", .argv = argv, .directory = directory});
    return;
  }
  if (call.args.operand_is(0, "-")) argv = argv.subspan(1);
  const std::span<const Assignment> environment = take_assignments(call.arena, argv);
  if (argv.empty()) return;
  const bool clears = call.args.has("-i|--ignore-environment") || call.args.operand_is(0, "-");
  call.launches.add({.argv = argv, .directory = directory, .environment = environment, .passes_variables = !clears});
}

void describe_command(Call& call) {
  if (call.args.has("-v|-V") || call.args.operands.empty()) return;
  call.launches.add({.argv = call.args.operands, .same_shell = true});
}

void describe_flock(Call& call) {
  if (call.args.operand_is(1, "-c|--command") && call.args.operands.size() > 2) {
    call.launches.add({.label = "flock -c", .script = shell_code(call.args.operands[2])});
  } else {
    launch_operands(call, 1);
  }
}

void describe_cmake(Call& call) {
  if (call.argv.size() < 4 || !call.argv[1].is("-E")) return;
  if (call.argv[2].is("rm|env|time")) call.launches.add({.label = "cmake -E", .argv = call.argv.subspan(2)});
  if (call.argv[2].is("remove_directory")) call.use_all(Access::remove, call.argv.subspan(3), true);
}

void describe_nix(Call& call) {
  const auto option = std::ranges::find_if(call.argv, [](const Word& word) { return word.is("-c|--command"); });
  if (call.args.operand_is(0, "develop|shell") && option != call.argv.end())
    call.launches.add({.argv = {option + 1, call.argv.end()}});
}

void describe_ssh(Call& call) {
  if (call.args.operands.empty() || call.args.has("-N|-G|-O|-W")) return;
  const std::span<const Word> command = call.args.operands_from(1);
  const Word text = join(call.arena, command, " ");
  if (const std::span<const Word> shell = windows_shell_for(call, text); !shell.empty()) {
    call.launches.add({.argv = shell, .passes_input = false, .machine = Machine::remote});
    return;
  }
  call.launches.add({.script = command.empty() ? code_from_input(call, Language::shell) : shell_code(text),
                     .passes_input = !call.args.has("-n"),
                     .machine = Machine::remote});
}

}  // namespace argvet
