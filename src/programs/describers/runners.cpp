
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "programs/describe.hpp"

// Package managers, as far as they run a package's program or a project's script.
namespace argvet {
namespace {

constexpr std::string_view kDirectoryOptions = "-C|--dir|--prefix|--cwd|--directory";

/// Runs the program that follows `subcommands` operands. It may be named by its package: "prisma@5", "ruff==0.4".
void launch_tool(Call& call, std::size_t subcommands) {
  std::span<const Word> argv = call.args.operands_from(subcommands);
  if (!argv.empty() && argv.front().is("--")) argv = argv.subspan(1);
  if (argv.empty()) return;
  call.launches.add({.label = call.label(subcommands),
                     .argv = unversioned(call.arena, argv),
                     .directory = call.args.value(kDirectoryOptions)});
}

void launch_node_tool(Call& call, std::size_t subcommands) {
  if (const Word* command = call.args.value("-c|--call")) {
    call.launches.add({.script = shell_code(*command)});
  } else if (call.args.has("-c|--shell-mode")) {
    call.launches.add({.script = shell_code(join(call.arena, call.args.operands_from(subcommands), " "))});
  } else {
    launch_tool(call, subcommands);
  }
}

/// The packages of a workspace that options choose. `-w` names one for npm, and means the root for pnpm.
std::span<const Word> packages_in_options(Call& call) {
  List<Word> packages(call.arena);
  bool takes_all = call.args.has("--workspaces|--ws|-r|--recursive");
  for (const Option& option : call.args.options) {
    if (!is_one_of(option.name, "-w|--workspace|--workspace-root|-F|--filter|--filter-prod")) continue;
    takes_all |= option.word->is("-ws");
    if (!option.word->is("-ws")) packages.add(option.value != nullptr ? *option.value : call.literal("//"));
  }
  if (takes_all && packages.empty()) packages.add(call.literal("*"));
  if (!packages.empty() && call.args.has("--include-workspace-root")) packages.add(call.literal("//"));
  return packages.items();
}

void launch_package_script(Call& call, std::size_t at, std::span<const Word> packages) {
  if (at >= call.args.operands.size()) return;
  const std::span<const Word> arguments = call.args.operands_from(at + (call.args.operand_is(at + 1, "--") ? 2 : 1));
  call.launches.add({.label = call.label(at + 1),
                     .tasks = package_script(call, call.args.operands[at], arguments, packages),
                     .directory = call.args.value(kDirectoryOptions)});
}

/// From the operand at `at`: `[run] SCRIPT`, or an installed program.
void launch_script_or_tool(Call& call, std::size_t at, std::span<const Word> packages) {
  at += call.args.operand_is(at, "run|run-script") ? 1 : 0;
  launch_package_script(call, at, packages);
  if (at < call.args.operands.size() && !contains(call.args.operands[at].text, '.')) launch_tool(call, at);
}

/// `yarn workspaces run SCRIPT`, and `yarn workspaces foreach`.
void launch_in_each_workspace(Call& call) {
  if (!call.args.has("-n|--dry-run"))
    launch_script_or_tool(call, 2, package_filters(call, "--include|--from", "--exclude"));
}

}  // namespace

void describe_run_all(Call& call) {
  for (const Word& script : call.args.operands) call.launches.add({.tasks = package_script(call, script)});
}

/// Each operand is shell code, or `npm:script`.
void describe_concurrently(Call& call) {
  for (const Word& command : call.args.operands) {
    if (matches_one_of(command.text, "npm:*|pnpm:*|yarn:*|bun:*")) {
      call.launches.add({.tasks = package_script(call, slice(call.arena, command, command.text.find(':') + 1))});
    } else {
      call.launches.add({.script = shell_code(command)});
    }
  }
}

void describe_npx(Call& call) { launch_node_tool(call, 0); }

void describe_npm(Call& call) {
  if (call.args.operand_is(0, "exec|x")) launch_node_tool(call, 1);
  if (call.args.operand_is(0, "run|run-script")) launch_package_script(call, 1, packages_in_options(call));
  if (call.args.operand_is(0, "test|start|stop|restart")) launch_package_script(call, 0, packages_in_options(call));
}

/// pnpm, yarn and bun take any word that is no command of theirs for a script, or else for an installed program.
void describe_lenient_manager(Call& call) {
  constexpr std::string_view kOwnCommands =
      "add|audit|bin|cache|config|create|dedupe|deploy|env|fetch|global|help|i|import|info|init|install|link|list|ln|"
      "login|logout|ls|npm|outdated|pack|patch|pm|prune|publish|rebuild|remove|rm|root|set|setup|store|un|uninstall|"
      "unlink|unpublish|up|update|upgrade|version|view|why|workspaces";
  if (call.args.operand_is(0, "workspaces") && call.args.operand_is(1, "run|foreach"))
    return launch_in_each_workspace(call);
  if (call.args.operands.empty() || call.args.operand_is(0, kOwnCommands)) return;
  if (call.args.operand_is(0, "exec|dlx|x")) return launch_node_tool(call, 1);
  if (call.args.operand_is(0, "workspace")) {
    if (call.args.operands.size() < 3) return;
    if (!call.args.operand_is(2, kOwnCommands)) {
      return call.args.operand_is(2, "exec") ? launch_tool(call, 3)
                                             : launch_script_or_tool(call, 2, call.args.operands.subspan(1, 1));
    }
    call.launches.add(
        {.label = call.label(2), .argv = followed_by(call.arena, call.argv.first(1), call.args.operands_from(2))});
    return;
  }
  launch_script_or_tool(call, 0, packages_in_options(call));
}

void describe_bun(Call& call) {
  if (const Word* code = call.args.value("-e|--eval|-p|--print")) {
    call.code.add({Language::javascript, Code::Form::argument, *code});
    return;
  }
  const std::span<const Word> operands = call.args.operands_from(call.args.operand_is(0, "run") ? 1 : 0);
  if (call.args.operand_is(0, "test|build")) return;
  if (!operands.empty() && operands.front().is("-")) {
    call.code.add(code_from_input(call, Language::javascript));
  } else if (!operands.empty() && contains(base_name(operands.front().text), '.')) {
    call.code.add(code_from_file(Language::javascript, operands.front()));
  } else {
    describe_lenient_manager(call);
  }
}

void describe_uv(Call& call) {
  if (!call.args.operand_is(0, "run") || call.args.operands.size() < 2) return;
  const Word& first = call.args.operands[1];
  if (!first.is("-") && !first.text.ends_with(".py") && !call.args.has("-m|--module")) return launch_tool(call, 1);
  List<Word> python(call.arena);
  python.add(call.literal("python"));
  if (call.args.has("-m|--module")) python.add(call.literal("-m"));
  python.add_all(call.args.operands_from(1));
  call.launches.add({.label = "uv run", .argv = python.items(), .directory = call.args.value(kDirectoryOptions)});
}

void describe_with_variables(Call& call) {
  std::span<const Word> argv = call.args.operands_from(call.args.operand_is(0, "run") ? 1 : 0);
  const std::span<const Assignment> environment = take_assignments(call.arena, argv);
  if (!argv.empty() && argv.front().is("--")) argv = argv.subspan(1);
  if (!argv.empty()) call.launches.add({.argv = argv, .environment = environment});
}

}  // namespace argvet
