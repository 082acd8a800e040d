#include <memory>

#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/subcommands.hpp"
#include "front/common/terminal.hpp"
#include "paths/paths.hpp"
#include "rules/guard_files.hpp"
#include "workspace/files.hpp"

namespace argvet {
namespace {

// It changes no verdict: its one rule is there to be copied.
constexpr std::string_view kStartingFile = R"({
  "schema_version": 1,
  "packs": {},
  "entries": {
    "example-deploy": {
      "tier": "off",
      "why": "It deploys to production. Set the tier to warn, ask or block to turn this example on.",
      "successor": "Ask the user to deploy.",
      "pattern": {"command": "make", "operands": ["deploy"]},
      "fixtures": {"known_bad": ["make -j 4 deploy"], "known_good": ["make test"]}
    }
  },
  "exceptions": []
}
)";

int init(bool for_user) {
  const Environment environment = process_environment();
  const std::string file =
      for_user ? normal_path(environment.config_home, kUserFile) : normal_path(project_root(environment), kProjectFile);
  make_folders(std::string(parent_of(file)), 0777);
  if (!replace_file_if_unchanged(file, std::nullopt, std::string(kStartingFile), 0666)) {
    throw UsageError(file + " is there already, and was left as it is");
  }
  print("Wrote " + printable(file) + ". After editing it, run `argvet rules test`" +
        (for_user ? ".\n" : " and commit it.\n"));
  return kExitPassed;
}

}  // namespace

Command init_command() {
  const auto for_user = std::make_shared<bool>(false);
  return {.name = "init",
          .summary = "Write a starting .argvet.json at the top of the working tree",
          .options = {{"--user", for_user.get(), "Write your own configuration file instead"}},
          .run = [for_user] { return init(*for_user); }};
}

}  // namespace argvet
