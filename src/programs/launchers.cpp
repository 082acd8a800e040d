#include <algorithm>

#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Programs that run the command in their arguments.
namespace argvet {
namespace {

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

void describe_su(Call& call) {
  if (const Word* command = call.args.value("-c|--command|--session-command")) {
    call.launches.add({.label = call.arena.join({call.name, " -c"}), .script = shell_code(*command)});
  } else if (call.args.has("-u|--user")) {
    launch_operands(call);
  } else {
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

void describe_time(Call& call) {
  call.use_values(Access::write, "-o|--output");
  launch_operands(call);
}

void describe_flock(Call& call) {
  if (call.args.operand_is(1, "-c|--command") && call.args.operands.size() > 2) {
    call.launches.add({.label = "flock -c", .script = shell_code(call.args.operands[2])});
  } else {
    launch_operands<1>(call);
  }
}

void describe_watch(Call& call) {
  if (call.args.has("-x|--exec")) return launch_operands(call);
  call.launches.add({.script = shell_code(join(call.arena, call.args.operands, " "))});
}

void describe_script(Call& call) {
  if (const Word* command = call.args.value("-c|--command")) {
    call.launches.add({.label = "script -c", .script = shell_code(*command)});
  }
}

/// Runs its operands on another machine, or as good as.
void launch_elsewhere(Call& call) {
  if (!call.args.operands.empty()) call.launches.add({.argv = call.args.operands, .machine = Machine::remote});
}

void describe_screen(Call& call) {
  if (!call.args.has("-X|-Q|-r|-x|-l")) launch_operands(call);
}

void describe_sg(Call& call) {
  const Word* command = call.args.operands.size() > 1 ? &call.args.operands[1] : call.args.value("-c");
  if (command != nullptr) call.launches.add({.script = shell_code(*command)});
}

void describe_at(Call& call) {
  if (call.input != nullptr) call.launches.add({.script = code_from_input(call, Language::shell)});
}

void describe_entr(Call& call) { call.args.has("-s") ? describe_watch(call) : launch_operands(call); }

void describe_hyperfine(Call& call) {
  // A parameter's name and values are no commands.
  if (call.args.has("-L|--parameter-list|-P|--parameter-scan")) return;
  for (const Option& option : call.args.options) {
    if (option.value != nullptr && is_one_of(option.name, "-p|--prepare|-s|--setup|-c|--cleanup|--conclude"))
      call.launches.add({.script = shell_code(*option.value)});
  }
  for (const Word& command : call.args.operands) call.launches.add({.script = shell_code(command)});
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

void describe_chroot(Call& call) {
  if (call.args.operands.size() > 1)
    call.launches.add({.argv = call.args.operands_from(1), .machine = Machine::remote});
}

void describe_ssh(Call& call) {
  if (call.args.operands.empty() || call.args.has("-N|-G|-O|-W")) return;
  const std::span<const Word> command = call.args.operands_from(1);
  call.launches.add(
      {.script = command.empty() ? code_from_input(call, Language::shell) : shell_code(join(call.arena, command, " ")),
       .passes_input = !call.args.has("-n"),
       .machine = Machine::remote});
}

void describe_tmux(Call& call) {
  const std::span<const Word> command = call.args.operands_from(1);
  if (command.empty() || !call.args.operand_is(0, "new|new-session|neww|new-window|splitw|split-window")) return;
  Launch& launch = call.launches.add({.directory = call.args.value("-c"), .passes_input = false});
  if (command.size() == 1) {
    launch.script = shell_code(command.front());
  } else {
    launch.argv = command;
  }
}

constexpr Syntax command_follows(std::string_view valued = {}) {
  return {.valued = valued, .abbreviated = "--help", .options_end_at = 1};
}

constexpr Subcommand kTmuxCommands[] = {
    {"new|new-session|neww|new-window|splitw|split-window", command_follows("-c|-e|-f|-F|-l|-n|-p|-s|-t|-x|-y")},
};

constexpr Program kLaunchers[] = {
    {"sudo|doas|run0",
     command_follows("-a|-C|--close-from|-c|-D|--chdir|-g|--group|-h|--host|-p|--prompt|-R|--chroot|-r|--role|-T|"
                     "--command-timeout|-t|--type|-U|--other-user|-u|--user"),
     describe_sudo},
    {"su|runuser",
     {"-c|--command|--session-command|-g|--group|-G|-s|--shell|-u|--user|-w|--whitelist-environment|"
      "--supp-group"},
     describe_su},
    {"env|genv",
     {.valued = "-a|--argv0|-C|--chdir|-P|-u|--unset", .options_end_at = 1, .final = "-S|--split-string"},
     describe_env},
    {"command|builtin", command_follows(), describe_command},
    {"exec", command_follows("-a"), launch_operands},
    {"time|gtime", command_follows("-f|--format|-o|--output"), describe_time},
    {"timeout|gtimeout", command_follows("-k|--kill-after|-s|--signal"), launch_operands<1>},
    {"nice", command_follows("-n|--adjustment"), launch_operands},
    {"ionice", command_follows("-c|--class|-n|--classdata"), launch_operands},
    {"nohup|setsid|busybox|toybox|unbuffer|chronic|noglob|nocorrect|fakeroot|valgrind|proxychains|torsocks|shx|rtk",
     command_follows(), launch_operands},
    {"arch|xcrun",
     {.valued = "--arch|--sdk|--toolchain|--find|--f", .options_end_at = 1, .single_dash = true},
     launch_operands},
    {"unshare",
     command_follows("-R|--root|-w|--wd|-S|--setuid|-G|--setgid|--propagation|--map-user|--map-group|--map-users|"
                     "--map-groups|--setgroups|--monotonic|--boottime"),
     launch_operands},
    {"systemd-run",
     command_follows("-u|--unit|-p|--property|-E|--setenv|--uid|--gid|--slice|--description|--service-type|--nice|"
                     "--working-directory|--on-active|--on-boot|--on-startup|--on-unit-active|--on-unit-inactive|"
                     "--on-calendar|--path-property|--socket-property|--timer-property|-H|--host|-M|--machine"),
     launch_operands},
    {"nsenter", command_follows("-t|--target|-S|-G"), launch_elsewhere},
    {"wsl", command_follows("-d|--distribution|-u|--user|--cd"), launch_elsewhere},
    {"screen", command_follows("-c|-e|-h|-p|-S|-s|-t|-T|-Logfile"), describe_screen},
    {"sg", {"-c"}, describe_sg},
    {"at", {"-q|-t"}, describe_at},
    {"entr", command_follows(), describe_entr},
    {"hyperfine",
     {"-p|--prepare|-s|--setup|-c|--cleanup|--conclude|-w|--warmup|-r|--runs|-m|--min-runs|-M|--max-runs|-n|--command-"
      "name|-S|--shell|-u|--time-unit|--style|--sort|--input|--output|--export-json|--export-csv|--export-markdown"},
     describe_hyperfine},
    {"cmake", {}, describe_cmake},
    {"nix", {}, describe_nix},
    {"pkexec", command_follows("--user"), launch_operands},
    {"stdbuf|gstdbuf", command_follows("-i|--input|-o|--output|-e|--error"), launch_operands},
    {"caffeinate", command_follows("-t|-w"), launch_operands},
    {"ltrace", command_follows("-a|-A|-D|-e|-F|-l|--library|-n|-o|--output|-p|-s|-u|-w|-x"), launch_operands},
    {"strace",
     command_follows("-a|-b|-e|-E|-I|-o|-O|-p|-P|-s|-S|-u|-X|-U|--attach|--columns|--env|--fault|--inject|--output|"
                     "--signal|--status|--string-limit|--trace|--trace-path|--user"),
     launch_operands},
    {"xvfb-run",
     command_follows("-e|-f|-n|-p|-s|-w|--server-args|--server-num|--error-file|--auth-file|--xauth-protocol|--wait"),
     launch_operands},
    {"sshpass", command_follows("-d|-f|-p|-P"), launch_operands},
    {"chrt", command_follows("-D|--sched-deadline|-P|--sched-period|-T|--sched-runtime"), launch_operands<1>},
    {"taskset|gosu|su-exec", command_follows(), launch_operands<1>},
    {"chroot", command_follows("--userspec|--groups"), describe_chroot},
    {"flock", command_follows("-E|--conflict-exit-code|-w|--wait|--timeout"), describe_flock},
    {"watch", {.valued = "-n|--interval|-q|--equexit", .attached = "-d", .options_end_at = 1}, describe_watch},
    {"script", {"-c|--command|-B|-E|-I|-O|-T|-m|-o"}, describe_script},
    {"ssh",
     {.valued = "-B|-b|-c|-D|-E|-e|-F|-I|-i|-J|-L|-l|-m|-O|-o|-P|-p|-Q|-R|-S|-W|-w", .options_end_at = 2},
     describe_ssh},
    {"tmux", {.valued = "-c|-f|-L|-S|-T", .separate = true}, describe_tmux, kTmuxCommands},
};

}  // namespace

ProgramTable launcher_programs() { return table_of<kLaunchers>(); }

}  // namespace argvet
