#include "front/install/skip_setting.hpp"

#include "base/text.hpp"
#include "front/common/command.hpp"
#include "front/common/io.hpp"
#include "front/common/json_text.hpp"
#include "front/common/terminal.hpp"
#include "paths/paths.hpp"
#include "rules/guard_files.hpp"

namespace argvet {

void turn_on_skip_prompts(const Environment& environment, bool dry_run) {
  const std::string path = normal_path(environment.config_home, kUserFile);
  try {
    const std::optional<std::string> old = read_file_if_present(path);
    JsonText file(old.value_or(""));
    file.ensure("schema_version", 1);
    file.ensure("skip_prompts", true);
    file.replace(JsonText::Pointer("/skip_prompts"), true);
    if (!dry_run && old != file.text()) {
      make_folders(std::string(parent_of(path)), 0777);
      if (!replace_file_if_unchanged(path, old, file.text(), 0666))
        throw SettingsError("was changed meanwhile; try again");
    }
  } catch (const SettingsError& error) {
    throw UsageError(concat({path, " ", error.what()}));
  }
  print(concat({"\"skip_prompts\" ", dry_run ? "would be" : "is", " on in ", printable(path),
                ": Claude Code does not ask about commands that argvet proves harmless.\n"}));
}

}  // namespace argvet
