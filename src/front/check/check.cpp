#include <unistd.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "engine/analyze.hpp"
#include "front/check/render.hpp"
#include "front/check/tree.hpp"
#include "front/common/encoding.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/json.hpp"
#include "front/common/shell_flag.hpp"
#include "front/common/subcommands.hpp"
#include "policy/configuration.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

struct CheckOptions {
  bool explains = false;
  bool json = false;
  bool tree = false;
  ShellFlag shell;
  bool no_workspace = false;
  std::string cwd;
  std::vector<std::string> rule_files;
  std::optional<std::string> command;
};

/// What an editor adds to a file is part of the command to bash, and so it is here.
void note_editor_marks(std::string_view command, Report& report) {
  if (without_byte_order_mark(command).size() < command.size()) {
    report.notes.emplace_back("The text starts with a byte-order mark, which bash takes for part of the first word.");
  }
  if (contains(command, "\r\n")) {
    report.notes.emplace_back("The text has CRLF line endings, and bash takes each CR for part of the last word.");
  }
}

int run_check(const CheckOptions& options) {
  const Environment environment = process_environment(options.cwd);
  const std::unique_ptr<Workspace> workspace = options.no_workspace ? nullptr : real_workspace();
  const Registry registry = require_registry(environment, options.rule_files);
  // One byte past the limit is enough to refuse it.
  const std::string command =
      options.command ? *options.command : read_all(STDIN_FILENO, "standard input", registry.limits().text_bytes + 1);
  Report report = analyze({.command = command,
                           .environment = environment,
                           .list_commands = options.explains,
                           .shell = options.shell.shell()},
                          registry, workspace.get());
  note_editor_marks(command, report);
  std::string output = options.json ? dump(to_json(report)) + "\n" : render(report, command, Palette(STDOUT_FILENO));
  if (options.tree) {
    const std::vector<ConcreteNode> tree = concrete_tree(command, options.shell.shell(), registry.limits());
    output.insert(options.json ? output.rfind('}') : 0,
                  options.json ? R"(,"tree":)" + tree_json(tree) : render_tree(tree, command) + "\n");
  }
  print(output);
  return stops(report.verdict) ? kExitStopped : kExitPassed;
}

Command make_command(std::string name, std::string summary, bool explains) {
  const auto options = std::make_shared<CheckOptions>();
  options->explains = explains;
  Command command{
      std::move(name),
      std::move(summary),
      {{"--json", &options->json, "Print the report as JSON"},
       {"--cwd", &options->cwd, "The directory that the command starts in", "DIR"},
       {"--no-workspace", &options->no_workspace, "Check only the command's text, without looking at files or git"},
       {"--rules", &options->rule_files, "Also apply this configuration file", "FILE"},
       options->shell.option(),
       {"COMMAND", &options->command, "The command, as one argument; standard input if none is given"}},
      [options] { return run_check(*options); }};
  if (explains) command.options.push_back({"--tree", &options->tree, "Print the concrete syntax tree too"});
  return command;
}

}  // namespace

Command check_command() { return make_command("check", "Check one command, without running it", false); }

Command explain_command() {
  return make_command("explain", "Check one command, and list every program that it may run, with its arguments", true);
}

}  // namespace argvet
