#include "evidence/files/project.hpp"

#include "paths/classes.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {

Project::Project(const Inspector& inspector, std::string_view top)
    : inspector_(inspector),
      workspace_(*inspector.workspace),
      top_(top.empty() ? "" : workspace_.real_path(top)),
      has_git_(!top_.empty() && workspace_.entry_at(top_ + "/.git") != Workspace::Entry::missing),
      ignore_files_(workspace_) {}

bool Project::holds(std::string_view path) const { return is_within(path, top_); }

bool Project::is_disposable(std::string_view path) {
  return is_scratch(path) || is_litter(base_name(path)) || is_plain_output(path);
}

bool Project::is_harmless(const Effect& effect) {
  if (!effect.path.fixed() || effect.search != nullptr) return false;
  if (workspace_.own_entry_at(effect.path.spelled) == Workspace::Entry::missing) return true;
  return is_disposable(workspace_.real_path(effect.path.spelled));
}

/// A repository in a temporary directory is no less a project for it.
bool Project::is_scratch(std::string_view path) const {
  if (has_git_ && holds(path)) return false;
  const Environment& environment = inspector_.request.environment;
  return path == "/tmp" || is_temporary(fixed_path(path), environment) || is_below(path, "/proc") ||
         is_below(path, "/sys") || (!holds(path) && is_cache_elsewhere(path, environment));
}

/// Build output that an ignore file names outright, or that no repository could hold.
bool Project::is_plain_output(std::string_view path) {
  if (!holds(path)) return false;
  const std::string_view below = path.substr(top_.size());
  if (!is_build_output(below)) return false;
  if (!has_git_) return true;
  for (std::string_view part = path; part != top_; part = parent_of(part)) {
    if (is_build_output(base_name(part)) && ignore_files_.ruling_on(part, true, top_) == IgnorePatterns::Ruling::named)
      return true;
  }
  return false;
}

}  // namespace argvet::evidence
