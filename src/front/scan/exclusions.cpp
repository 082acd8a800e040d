#include "front/scan/exclusions.hpp"

#include <utility>

#include "paths/paths.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {

Exclusions::Exclusions(std::string directory, const std::vector<std::string>& patterns)
    : directory_(std::move(directory)), workspace_(real_workspace()), ignore_files_(*workspace_) {
  for (const std::string_view pattern : patterns) {
    // A shell completes to `./vendor/`, or to an absolute path.
    const std::size_t start = pattern.starts_with("./") ? 1 : is_below(pattern, directory_) ? directory_.size() : 0;
    excluded_.add(pattern.substr(start));
  }
}

bool Exclusions::excludes(std::string_view path, bool is_folder) const {
  for (; !is_within(directory_, path); path = parent_of(path), is_folder = true) {
    const std::string_view below = relative_to(is_below(path, directory_) ? directory_ : std::string_view("/"), path);
    if (excluded_.ruling_on(below, is_folder) >= IgnorePatterns::Ruling::ignored) return true;
  }
  return false;
}

bool Exclusions::git_ignores(std::string_view path, bool is_folder, std::string_view root) {
  return ignore_files_.ruling_on(path, is_folder, root) >= IgnorePatterns::Ruling::ignored;
}

}  // namespace argvet
