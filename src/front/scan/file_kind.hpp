#pragma once

#include <string_view>

namespace argvet {

enum class FileKind {
  other,
  /// Bash or POSIX shell.
  script,
  /// zsh, ksh or Bats: read as bash as far as that goes, and what does not parse is no error.
  dialect,
  markdown,
  makefile,
  justfile,
  taskfile,
  mise_config,
  package_json,
  /// Or a composite action.
  github_workflow,
  gitlab_pipeline,
  dockerfile,
};

/// Whether it is a file of tasks or build steps, whose shell code stands in another syntax.
constexpr bool holds_tasks(FileKind kind) { return kind >= FileKind::makefile; }

/// By its shebang, or else its name. `head` is the start of the file.
FileKind kind_of_file(std::string_view path, std::string_view head);

/// By an extension, a fence's language or an editor's name for it.
FileKind kind_of_language(std::string_view name);

}  // namespace argvet
