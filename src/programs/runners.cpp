#include "base/glob.hpp"
#include "base/paths.hpp"
#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Package managers, as far as they run a package's program or a project's script.
namespace argvet {
namespace {

constexpr std::string_view kDirectoryOptions = "-C|--dir|--prefix|--cwd|--directory";

std::string_view runner_label(Call& call, std::size_t subcommands) {
  std::string_view label = call.name;
  for (const Word& word : call.args.operands.first(subcommands)) label = call.arena.join({label, " ", word.text});
  return label;
}

/// Runs the program that follows `subcommands` operands. It may be named by its package: "prisma@5", "ruff==0.4".
void launch_tool(Call& call, std::size_t subcommands) {
  std::span<const Word> argv = call.args.operands_from(subcommands);
  if (!argv.empty() && argv.front().is("--")) argv = argv.subspan(1);
  if (argv.empty()) return;
  const std::span<Word> named = call.arena.keep_all(argv);
  if (const std::size_t version = named.front().text.find_first_of("@=", 1); version != npos) {
    named.front() = slice(call.arena, named.front(), 0, version);
  }
  call.launches.add(
      {.label = runner_label(call, subcommands), .argv = named, .directory = call.args.value(kDirectoryOptions)});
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

void launch_package_script(Call& call, std::size_t at) {
  constexpr std::string_view kPackageOptions = "-w|--workspace|--workspaces|-F|--filter|-r|--recursive";
  // In another package of a monorepo, the script is not this package's. One that is chosen by its path can be found.
  const Word* package = call.args.value(kPackageOptions);
  const bool is_path = package != nullptr && contains(package->text, '/') && !package->text.starts_with('@');
  if (at >= call.args.operands.size() || (call.args.has(kPackageOptions) && !is_path)) return;
  call.launches.add({.label = runner_label(call, at + 1),
                     .argv = call.args.operands_from(at + (call.args.operand_is(at + 1, "--") ? 2 : 1)),
                     .package_script = &call.args.operands[at],
                     .directory = is_path ? package : call.args.value(kDirectoryOptions)});
}

void describe_run_all(Call& call) {
  for (const Word& script : call.args.operands) call.launches.add({.package_script = &script});
}

/// Each operand is shell code, or `npm:script`.
void describe_concurrently(Call& call) {
  for (const Word& command : call.args.operands) {
    if (matches_one_of(command.text, "npm:*|pnpm:*|yarn:*|bun:*")) {
      call.launches.add({.package_script = call.arena.keep(slice(call.arena, command, command.text.find(':') + 1))});
    } else {
      call.launches.add({.script = shell_code(command)});
    }
  }
}

void describe_npx(Call& call) { launch_node_tool(call, 0); }

void describe_npm(Call& call) {
  if (call.args.operand_is(0, "exec|x")) launch_node_tool(call, 1);
  if (call.args.operand_is(0, "run|run-script")) launch_package_script(call, 1);
  if (call.args.operand_is(0, "test|start|stop|restart")) launch_package_script(call, 0);
}

/// pnpm, yarn and bun take any word that is no command of theirs for a script, or else for an installed program.
void describe_lenient_manager(Call& call) {
  constexpr std::string_view kOwnCommands =
      "add|audit|bin|cache|config|create|dedupe|deploy|env|fetch|global|help|i|import|info|init|install|link|list|ln|"
      "login|logout|ls|npm|outdated|pack|patch|pm|prune|publish|rebuild|remove|rm|root|set|setup|store|un|uninstall|"
      "unlink|unpublish|up|update|upgrade|version|view|why|workspaces";
  if (call.args.operands.empty() || call.args.operand_is(0, kOwnCommands)) return;
  if (call.args.operand_is(0, "exec|dlx|x")) return launch_node_tool(call, 1);
  if (call.args.operand_is(0, "workspace")) {
    if (!call.args.operand_is(2, kOwnCommands))
      return launch_tool(call, std::min<std::size_t>(2, call.args.operands.size()));
    call.launches.add({.label = runner_label(call, 2),
                       .argv = followed_by(call.arena, call.argv.first(1), call.args.operands_from(2))});
    return;
  }
  const std::size_t at = call.args.operand_is(0, "run") ? 1 : 0;
  launch_package_script(call, at);
  if (at < call.args.operands.size() && !contains(call.args.operands[at].text, '.')) launch_tool(call, at);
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
  if (call.args.operand_is(0, "tool") && call.args.operand_is(1, "run")) return launch_tool(call, 2);
  if (!call.args.operand_is(0, "run") || call.args.operands.size() < 2) return;
  const Word& first = call.args.operands[1];
  if (!first.is("-") && !first.text.ends_with(".py") && !call.args.has("-m|--module")) return launch_tool(call, 1);
  List<Word> python(call.arena);
  python.add(call.literal("python"));
  if (call.args.has("-m|--module")) python.add(call.literal("-m"));
  python.add_all(call.args.operands_from(1));
  call.launches.add({.label = "uv run", .argv = python.items(), .directory = call.args.value(kDirectoryOptions)});
}

void describe_run_subcommand(Call& call) {
  if (call.args.operand_is(0, "run|exec")) launch_tool(call, 1);
}

void describe_direnv(Call& call) {
  if (call.args.operand_is(0, "exec") && call.args.operands.size() > 2) launch_tool(call, 2);
}

void describe_after_dashes(Call& call) {
  if (!call.args.before_dashes || !call.args.operand_is(0, "run|exec|x")) return;
  const std::span<const Word> argv = call.args.operands_from(*call.args.before_dashes);
  if (!argv.empty()) call.launches.add({.label = runner_label(call, 1), .argv = argv});
}

void describe_with_variables(Call& call) {
  std::span<const Word> argv = call.args.operands_from(call.args.operand_is(0, "run") ? 1 : 0);
  const std::span<const Assignment> environment = take_assignments(call.arena, argv);
  if (!argv.empty() && argv.front().is("--")) argv = argv.subspan(1);
  if (!argv.empty()) call.launches.add({.argv = argv, .environment = environment});
}

void describe_nix_shell(Call& call) {
  if (const Word* command = call.args.value("--run|--command")) call.launches.add({.script = shell_code(*command)});
}

constexpr Syntax kToolFollows{.options_end_at = 1};
constexpr Syntax kNpxSyntax{.valued = "-c|--call|-p|--package|-w|--workspace|--prefix|--registry|--cache",
                            .options_end_at = 1};
constexpr std::string_view kUvValues =
    "-p|--python|-w|--with|--with-editable|--with-requirements|--from|--directory|--project|--package|--extra|--group|"
    "--only-group|--no-group|--env-file|--index|--index-url|--extra-index-url|--config-file|--cache-dir|--color";

constexpr Subcommand kNpmCommands[] = {{"exec|x", {"-c|--call|--package"}}};
constexpr Subcommand kManagerCommands[] = {{"exec|dlx|x|run", kToolFollows},
                                           {"workspace", {.options_end_at = 2}},
                                           {"publish|unpublish|npm", {"--tag|--access|--otp"}}};
constexpr Subcommand kRunCommands[] = {{"run|exec", kToolFollows}, {"tool run", kToolFollows}};

constexpr Program kRunners[] = {
    {"npx|pnpx|bunx", kNpxSyntax, describe_npx},
    {"npm",
     {"-C|--prefix|-w|--workspace|--registry|--tag|--access|--otp|--loglevel|--cache|--userconfig"},
     describe_npm,
     kNpmCommands},
    {"pnpm",
     {.valued = "-C|--dir|-F|--filter|--package|--reporter|--registry", .options_end_at = 1},
     describe_lenient_manager,
     kManagerCommands},
    {"yarn",
     {.valued = "--cwd|-p|--package|--registry", .options_end_at = 1},
     describe_lenient_manager,
     kManagerCommands},
    {"bun",
     {.valued = "-e|--eval|-p|--print|--cwd|-F|--filter|--env-file|--preload|--config", .options_end_at = 1},
     describe_bun,
     kManagerCommands},
    {"uv", {kUvValues}, describe_uv, kRunCommands},
    {"uvx", {.valued = kUvValues, .options_end_at = 1}, describe_npx},
    {"poetry", {"-C|--directory|-P|--project|-r|--repository"}, describe_run_subcommand, kRunCommands},
    {"pipx|pipenv|pdm|hatch|rye|pixi",
     {"--spec|--python|-e|--environment|-p|--project"},
     describe_run_subcommand,
     kRunCommands},
    {"conda|mamba|micromamba", {"-n|--name|-p|--prefix|--cwd"}, describe_run_subcommand, kRunCommands},
    {"bundle|bundler", {"--gemfile"}, describe_run_subcommand, kRunCommands},
    {"asdf|rbenv|pyenv|nodenv|volta", {"--node|--npm"}, describe_run_subcommand, kRunCommands},
    {"direnv", {}, describe_direnv, kRunCommands},
    {"mise|doppler|op|infisical|dotenvx|aws-vault|fnm", {}, describe_after_dashes},
    {"dotenv|cross-env|env-cmd", {.valued = "-e|-f|-v", .options_end_at = 1}, describe_with_variables},
    {"npm-run-all|run-s|run-p", {"--max-parallel|--npm-path"}, describe_run_all},
    {"concurrently",
     {"-n|--names|-c|--prefix-colors|-p|--prefix|-s|--success|-m|--max-processes"},
     describe_concurrently},
    {"corepack", kToolFollows, describe_npx},
    {"spring", kToolFollows, launch_operands<>},
    {"nix-shell", {"--run|--command"}, describe_nix_shell},
};

}  // namespace

ProgramTable runner_programs() { return table_of<kRunners>(); }

}  // namespace argvet
