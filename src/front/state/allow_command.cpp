#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/common/io.hpp"
#include "front/common/json_text.hpp"
#include "front/common/subcommands.hpp"
#include "front/common/terminal.hpp"
#include "front/state/folder.hpp"
#include "front/state/log.hpp"
#include "front/state/narrowest_exceptions.hpp"
#include "paths/paths.hpp"
#include "policy/configuration.hpp"
#include "rules/guard_files.hpp"
#include "workspace/files.hpp"

namespace argvet {
namespace {

struct AllowOptions {
  std::string code;
  bool project = false;
  bool conversation = false;
  bool dry_run = false;
};

/// The file that is in force in that directory, or else a new one at the top of its working tree.
std::string project_file_for(const Environment& environment) {
  if (std::string file = load_configuration(environment).project_file; !file.empty()) return file;
  return normal_path(project_root(environment), kProjectFile);
}

std::string file_to_change(const AllowOptions& options, const LogRecord& refusal, const Environment& environment) {
  if (options.project && options.conversation) throw UsageError("give either --project or --conversation");
  if (options.project) return project_file_for(environment);
  if (!options.conversation) return normal_path(environment.config_home, kUserFile);
  if (refusal.conversation.empty()) throw UsageError("the log does not say in which conversation that was");
  return conversation_file(environment, refusal.conversation);
}

std::string with_exceptions(const std::string& text, const Json& exceptions) {
  JsonText file(text);
  file.ensure("schema_version", 1);
  file.ensure("exceptions", Json::array());
  for (const Json& exception : exceptions) {
    const Json& present = file.value()["exceptions"];
    if (!present.is_array()) throw SettingsError("has an \"exceptions\" that is no array");
    if (std::find(present.begin(), present.end(), exception) == present.end())
      file.append(JsonText::Pointer("/exceptions"), "", exception);
  }
  return file.text();
}

void add_exceptions(const std::string& path, const Json& exceptions, bool is_private) {
  make_folders(std::string(parent_of(path)), is_private ? kPrivateFolder : 0777);
  const std::optional<std::string> old = read_file_if_present(path);
  try {
    if (!replace_file_if_unchanged(path, old, with_exceptions(old.value_or(""), exceptions),
                                   is_private ? kPrivateFile : 0666)) {
      throw SettingsError("was changed meanwhile; try again");
    }
  } catch (const SettingsError& error) {
    throw UsageError(concat({path, " ", error.what()}));
  }
}

int allow(const AllowOptions& options) {
  const LogRecord refusal = refusals_with_code(process_environment(), options.code).back();
  const Environment environment = process_environment(refusal.cwd);
  const std::string path = file_to_change(options, refusal, environment);
  const Json exceptions =
      narrowest_exceptions(refusal, environment, std::string(options.project ? parent_of(path) : ""));
  if (!options.dry_run) add_exceptions(path, exceptions, options.conversation);

  print(concat({options.dry_run ? "Would add to " : "Added to ", printable(path), ":\n\n"}));
  for (const Json& exception : exceptions) print(concat({"    ", printable(dump(exception)), "\n"}));
  if (options.project)
    print(
        "\nIt counts once the file is committed, and if it reaches outside the project, trusted with `argvet "
        "trust`.\n");
  if (options.conversation)
    print(concat({"\nIt holds only in the conversation ", printable(refusal.conversation), ".\n"}));
  return kExitPassed;
}

}  // namespace

Command allow_command() {
  const auto options = std::make_shared<AllowOptions>();
  return {.name = "allow",
          .summary = "Always let a refused command through, by adding an exception for it",
          .options = {{.names = "CODE",
                       .target = &options->code,
                       .help = "The code in the refusal or the log",
                       .required = true},
                      {"--project", &options->project, "Write it to the project's file, and not the user's"},
                      {"--conversation", &options->conversation, "Only for the conversation in which it was refused"},
                      {"--dry-run", &options->dry_run, "Show it, and change nothing"}},
          .run = [options] { return allow(*options); }};
}

}  // namespace argvet
