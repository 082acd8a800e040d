#include "front/scan/file_kind.hpp"

#include <string>
#include <utility>

#include "base/text.hpp"
#include "front/common/encoding.hpp"
#include "parse/shebang.hpp"
#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// Patterns for a file's name in lower case.
constexpr std::pair<std::string_view, FileKind> kTaskFileNames[] = {
    {"makefile|gnumakefile|makefile.am|makefile.in|*.mk|*.mak", FileKind::makefile},
    {"justfile|*.justfile|*.just", FileKind::justfile},
    {"taskfile.yml|taskfile.yaml|taskfile.*.yml|taskfile.*.yaml", FileKind::taskfile},
    {"mise.toml|.mise.toml|mise.*.toml|.mise.*.toml", FileKind::mise_config},
    {"package.json", FileKind::package_json},
    {"action.yml|action.yaml", FileKind::github_workflow},
    {"*.gitlab-ci.yml|*.gitlab-ci.yaml", FileKind::gitlab_pipeline},
    {"dockerfile|containerfile|*.dockerfile|*.containerfile", FileKind::dockerfile},
};

FileKind kind_of_task_file(std::string_view path, std::string_view head) {
  const std::string name = lower_case(base_name(path));
  if (matches_one_of(name, "*.yml|*.yaml") &&
      matches_one_of(parent_of(path), "*.github/workflows|*.gitea/workflows|*.forgejo/workflows")) {
    return FileKind::github_workflow;
  }
  for (const auto& [names, kind] : kTaskFileNames) {
    if (matches_one_of(name, names)) return kind;
  }
  // Makefile.common and Dockerfile.dev count; Makefile.PL, Makefile.gz and dockerfile.go do not.
  if (matches_one_of(name, "*.dockerignore|*.pl") || contains(head, '\0')) return FileKind::other;
  if (matches_one_of(base_name(path), "Dockerfile[.-]*|Containerfile[.-]*")) return FileKind::dockerfile;
  return base_name(path).starts_with("Makefile.") ? FileKind::makefile : FileKind::other;
}

}  // namespace

FileKind kind_of_language(std::string_view name) {
  const std::string lower = lower_case(name);
  if (is_one_of(lower, "make|makefile")) return FileKind::makefile;
  if (lower == "just") return FileKind::justfile;
  if (lower == "dockerfile") return FileKind::dockerfile;
  if (is_one_of(lower, "sh|bash|dash|ash|shell|shellscript|shell-script")) return FileKind::script;
  if (is_one_of(lower, "zsh|ksh|mksh|bats")) return FileKind::dialect;
  return is_one_of(lower, "md|markdown|mdx|mdc") ? FileKind::markdown : FileKind::other;
}

FileKind kind_of_file(std::string_view path, std::string_view head) {
  const std::string_view name = base_name(path);
  const std::size_t dot = name.rfind('.');
  const FileKind by_extension = dot == npos ? FileKind::other : kind_of_language(name.substr(dot + 1));
  const FileKind by_name = by_extension == FileKind::other ? kind_of_task_file(path, head) : FileKind::other;
  if (by_name != FileKind::other) return by_name;
  head = without_byte_order_mark(head);
  if (head.starts_with("#!") && by_extension != FileKind::markdown) {
    return kind_of_language(interpreter_of(head));
  }
  // zsh's completion functions have this line in place of a shebang.
  if (by_extension == FileKind::script && head.starts_with("#compdef ")) return FileKind::dialect;
  if (is_one_of(name, ".profile|.envrc") || (is_startup_file(name) && name.starts_with(".bash")))
    return FileKind::script;
  return is_startup_file(name) && name.starts_with(".z") ? FileKind::dialect : by_extension;
}

}  // namespace argvet
