#include "saves/capture/places.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "saves/capture/repository.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

std::vector<std::string> paths_matching(std::string_view pattern, GlobOptions options, Deadline deadline) {
  const std::unique_ptr<Workspace> workspace = real_workspace();
  const auto list = [&](const std::string& folder) -> std::optional<std::vector<Workspace::Child>> {
    if (has_passed(deadline)) return std::nullopt;
    return workspace->children_of(folder).value_or(std::vector<Workspace::Child>());
  };
  return expand_glob(pattern, options, list).value_or(std::vector<std::string>());
}

}  // namespace

Places::Places(const Environment& environment, Index& index)
    : environment_(environment),
      index_(index),
      cwd_(resolved(environment.cwd)),
      home_(resolved(environment.home)),
      state_folder_(resolved(environment.state_home + "/argvet")) {}

bool Places::holds_home(std::string_view folder) const { return folder == "/" || is_within(home_, folder); }

bool Places::may_be_project(std::string_view folder) const {
  if (holds_home(folder) || is_kernel_path(folder) || is_within(folder, state_folder_)) return false;
  return !is_shared_folder(folder, home_) && folder != resolved(environment_.temp_dir);
}

std::string Places::tree_of(const std::string& path) const {
  for (std::string_view folder = path; !holds_home(folder); folder = parent_of(folder)) {
    if (status_of(join(folder, ".git"))) return std::string(folder);
  }
  // A folder without git is a project once an agent has worked in it.
  for (std::string_view folder = path; !holds_home(folder); folder = parent_of(folder)) {
    if (index_.area(Area::Kind::tree, std::string(folder)).id != 0) return std::string(folder);
  }
  return is_within(path, cwd_) && may_be_project(cwd_) ? cwd_ : "";
}

std::string Places::here() const {
  std::string top = tree_of(cwd_);
  return top.empty() ? cwd_ : top;
}

bool Places::is_worth_saving(const std::string& path) const {
  if (holds_home(path) || is_kernel_path(path) || is_cache_elsewhere(path, environment_)) return false;
  for (const std::string& temporary : {resolved(environment_.temp_dir), resolved("/tmp")}) {
    if (is_within(path, temporary) && !is_within(cwd_, temporary) && !is_within(home_, temporary)) return false;
  }
  return true;
}

std::vector<Footprint::Target> existing_targets(const Footprint& footprint, Deadline deadline) {
  using Harm = Footprint::Target::Harm;
  std::vector<Footprint::Target> targets;
  std::set<std::pair<std::string, bool>> seen;
  const auto add = [&](std::string path, const Footprint::Target& target) {
    const auto status = status_of(path);
    if (!status || (S_ISDIR(status->st_mode) && !target.recursive)) return;
    if (seen.emplace(path, target.harm == Harm::edit).second) {
      targets.push_back({std::move(path), target.harm, false, target.recursive});
    }
  };
  for (const Footprint::Target& target : footprint.targets) {
    for (const std::string& path :
         target.is_pattern ? paths_matching(target.path, target.globbing, deadline) : std::vector{target.path}) {
      if (has_passed(deadline)) return targets;
      // Resolving asks about each folder on the way, and most of what a build writes is not there yet.
      if (!contains(path, "/..") && !status_of(normal_path("/", path))) continue;
      add(normal_path(resolved(parent_of(path)), base_name(path)), target);
      // Writing goes through a link, and so does a final slash.
      if (target.harm != Harm::remove || target.path.ends_with('/')) add(resolved(path), target);
    }
  }
  return targets;
}

}  // namespace argvet::saves
