

#include "front/common/io.hpp"
#include "front/common/subcommands.hpp"
#include "front/lsp/server.hpp"

namespace argvet {
namespace {

struct LspOptions {
  std::vector<std::string> rule_files;
  bool stdio = false;
};

int serve(const LspOptions& options) {
  LanguageServer server(options.rule_files);
  for (std::string bytes; !server.exit_status() && !(bytes = read_more_input()).empty();) print(server.receive(bytes));
  return server.exit_status().value_or(kExitPassed);
}

}  // namespace

Command lsp_command() {
  const auto options = std::make_shared<LspOptions>();
  return {
      .name = "lsp",
      .summary = "Serve diagnostics, hovers and fixes to an editor, on standard input and output",
      .options =
          {
              {"--rules", &options->rule_files, "Also apply this configuration file", "FILE"},
              {"--stdio", &options->stdio, "Changes nothing; some editors pass it"},
          },
      .run = [options] { return serve(*options); },
  };
}

}  // namespace argvet
