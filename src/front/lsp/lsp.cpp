#include "front/lsp/lsp.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "front/common/io.hpp"
#include "front/lsp/server.hpp"

namespace argvet {
namespace {

struct LspOptions {
  std::vector<std::string> rule_files;
  bool stdio = false;
};

int serve(const LspOptions& options) {
  LanguageServer server(options.rule_files);
  std::string block(1 << 20, '\0');
  for (;;) {
    const ssize_t got = read(STDIN_FILENO, block.data(), block.size());
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw std::system_error(errno, std::generic_category(), "standard input");
    if (got == 0) return kExitPassed;
    print(server.receive({block.data(), static_cast<std::size_t>(got)}));
    if (const auto status = server.exit_status()) return *status;
  }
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
