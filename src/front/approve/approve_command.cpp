
#include <memory>

#include "base/text.hpp"
#include "front/approve/server.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/subcommands.hpp"
#include "front/state/log.hpp"
#include "policy/configuration.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

struct ApproveOptions {
  std::string directory;
  std::vector<std::string> rule_files;
};

int serve(const ApproveOptions& options) {
  const Environment environment = process_environment(options.directory);
  if (options.directory.empty() || real_workspace()->entry_at(environment.cwd) != Workspace::Entry::directory) {
    throw UsageError(concat({"--dir: \"", options.directory, "\" is not a directory"}));
  }
  ApproveServer server(environment, options.rule_files);
  server.on_refusal = [&](std::string_view command, const Report& report) {
    LogRecord record{.host = "approve", .command = std::string(command), .cwd = environment.cwd};
    add_findings(record, report);
    append_to_log(environment, record);
  };
  for (std::string bytes; !(bytes = read_more_input()).empty();) print(server.receive(bytes));
  print(server.finish());
  return kExitPassed;
}

}  // namespace

Command approve_command() {
  const auto options = std::make_shared<ApproveOptions>();
  return {.name = "approve",
          .summary = "Answer a headless agent's permission prompts, as an MCP server on standard input and output",
          .options = {{.names = "--dir",
                       .target = &options->directory,
                       .help = "The directory in which approved commands run",
                       .value_name = "DIR",
                       .required = true},
                      {"--rules", &options->rule_files, "Also apply this configuration file", "FILE"}},
          .run = [options] { return serve(*options); }};
}

}  // namespace argvet
