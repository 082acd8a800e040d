#include <memory>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/subcommands.hpp"
#include "front/common/terminal.hpp"
#include "policy/configuration.hpp"
#include "policy/trust.hpp"

namespace argvet {
namespace {

struct TrustOptions {
  bool dry_run = false;
  bool revoke = false;
};

std::string trust_report(const Configuration& configuration) {
  std::string text = printable(configuration.project_file) + " has settings that need your trust:\n\n";
  for (const Loosening& loosening : configuration.loosenings) {
    text += concat({"  ", printable(loosening.setting), "\n      ", printable(loosening.reason), "\n"});
  }
  return text + "\n";
}

int trust(const TrustOptions& options) {
  if (options.dry_run && options.revoke) throw UsageError("give either --dry-run or --revoke");
  const Environment environment = process_environment();
  const Configuration configuration =
      options.revoke ? load_configuration(environment) : require_configuration(environment);
  const std::string& file = configuration.project_file;
  if (file.empty()) throw UsageError("there is no .argvet.json here or above, up to the top of the working tree");

  if (options.revoke) {
    print(printable(file) + (revoke_trust(environment, file) ? " is no longer trusted.\n" : " was not trusted.\n"));
  } else if (configuration.loosenings.empty()) {
    print(printable(file) + " has no setting that needs your trust.\n");
  } else if (options.dry_run) {
    print(trust_report(configuration) +
          (configuration.trusted ? "You trust this.\n" : "This counts once you run `argvet trust`.\n"));
  } else {
    record_trust(environment, file, configuration.loosenings);
    print(trust_report(configuration) +
          "Trusted. It counts once it is committed, and until this list changes or you run `argvet trust --revoke`.\n");
  }
  return kExitPassed;
}

}  // namespace

Command trust_command() {
  const auto options = std::make_shared<TrustOptions>();
  return {.name = "trust",
          .summary = "Accept the settings in this project's .argvet.json that need your trust",
          .options = {{"--dry-run", &options->dry_run, "Only list those settings"},
                      {"--revoke", &options->revoke, "Take the trust back"}},
          .run = [options] { return trust(*options); }};
}

}  // namespace argvet
