#include <algorithm>
#include <array>

#include "programs/describe.hpp"

// What the command line asks of a task runner. flow finds the commands in the runner's files.
namespace argvet {
namespace {

using Runner = TaskLaunch::Runner;

void launch_tasks(Call& call, const TaskLaunch& tasks, const Word* directory = nullptr) {
  call.launches.add({.label = call.label(std::min(call.depth() + 1, call.args.operands.size())),
                     .tasks = call.arena.keep(tasks),
                     .directory = directory});
}

/// `tasks`, with the operands before and after `--`.
TaskLaunch with_forwarded_operands(const Call& call, TaskLaunch tasks) {
  const std::size_t dashes = std::max(call.args.before_dashes.value_or(call.args.operands.size()), call.depth());
  tasks.operands = call.own_operands().first(dashes - call.depth());
  tasks.forwarded = call.args.operands_from(dashes);
  return tasks;
}

/// Each `-C` is relative to the one before it.
const Word* make_directory(Call& call) {
  const Word* directory = nullptr;
  for (const Word& next : option_values(call, "-C|--directory")) {
    const bool starts_anew = directory == nullptr || next.text.starts_with('/');
    directory = starts_anew ? &next : call.arena.keep(join(call.arena, std::array{*directory, next}, "/"));
  }
  return directory;
}

}  // namespace

void describe_make(Call& call) {
  if (call.args.has("-q|--question|-t|--touch|-v|--version")) return;
  const TaskLaunch tasks{.runner = Runner::make,
                         .files = option_values(call, "-f|--file|--makefile"),
                         .operands = call.args.operands,
                         .options = {.dry_run = call.args.has("-n|--just-print|--dry-run|--recon"),
                                     .always_make = call.args.has("-B|--always-make"),
                                     .environment_overrides = call.args.has("-e|--environment-overrides")}};
  call.launches.add({.tasks = call.arena.keep(tasks), .directory = make_directory(call)});
}

void describe_just(Call& call) {
  constexpr std::string_view kRunsNothing =
      "-n|--dry-run|-l|--list|-s|--show|--summary|--dump|--evaluate|--variables|--groups|--usage|--fmt|-e|--edit|"
      "--init|--choose|--completions|--man|--changelog|-V|--version|-g|--global-justfile";
  if (call.args.has(kRunsNothing)) return;
  if (call.args.has("-c|--command")) return launch_operands(call);
  std::span<const Word> operands = call.args.operands;
  // `--set` takes two words, and the second has been read as an operand.
  if (const Word* name = call.args.value("--set"); name != nullptr && !operands.empty()) {
    const Word assignment = join(call.arena, std::array{*name, operands.front()}, "=");
    operands = followed_by(call.arena, {&assignment, 1}, operands.subspan(1));
  }
  launch_tasks(call, {.runner = Runner::just,
                      .files = option_values(call, "-f|--justfile"),
                      .operands = operands,
                      .working_directory = call.args.value("-d|--working-directory"),
                      .options = {.skips_dependencies = call.args.has("--no-deps")}});
}

void describe_task(Call& call) {
  if (call.args.has("-n|--dry|-l|--list|-a|--list-all|--summary|--status|-i|--init|--version|-g|--global")) return;
  const Word* directory = call.args.value("-d|--dir");
  const TaskLaunch tasks{
      .runner = Runner::taskfile, .files = option_values(call, "-t|--taskfile"), .working_directory = directory};
  launch_tasks(call, with_forwarded_operands(call, tasks), directory);
}

/// A word that is no command of mise's is a task too.
void describe_mise(Call& call) {
  constexpr std::string_view kOwnCommands =
      "activate|alias|backends|bin-paths|cache|completion|config|deactivate|doctor|en|env|fmt|generate|help|implode|"
      "i|install|latest|link|lock|ls|list|ls-remote|outdated|plugins|prune|registry|reshim|search|self-update|set|"
      "settings|shell|sync|tasks|tool|trust|uninstall|unset|unuse|up|upgrade|use|version|watch|where|which";
  if (call.args.has("-n|--dry-run")) return;
  if (call.depth() == 0 && (call.args.operands.empty() || call.args.operand_is(0, kOwnCommands))) return;
  launch_tasks(call,
               {.runner = Runner::mise,
                .operands = call.own_operands(),
                .options = {.skips_dependencies = call.args.has("--skip-deps")}},
               call.args.value("-C|--cd"));
}

void describe_turbo(Call& call) {
  constexpr std::string_view kOwnCommands =
      "bin|boundaries|daemon|gen|generate|info|link|login|logout|ls|prune|query|scan|telemetry|unlink";
  if (call.args.has("--dry|--dry-run|--graph") || call.args.operand_is(0, kOwnCommands)) return;
  const TaskLaunch tasks{.runner = Runner::turbo,
                         .packages = option_values(call, "-F|--filter"),
                         .options = {.skips_dependencies = call.args.has("--only")}};
  launch_tasks(call, with_forwarded_operands(call, tasks), call.args.value("--cwd"));
}

void describe_lerna_run(Call& call) {
  launch_tasks(call, with_forwarded_operands(call, {.packages = package_filters(call, "--scope", "--ignore")}));
}

}  // namespace argvet
