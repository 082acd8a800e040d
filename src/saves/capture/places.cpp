#include "saves/capture/places.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "evidence/files/disposable.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "saves/capture/repository.hpp"

namespace argvet::saves {
namespace {

/// Folders that hold many people's or many programs' things, and are nobody's project.
constexpr std::string_view kSharedFolders =
    "/bin|/boot|/home|/lib|/lib64|/media|/mnt|/opt|/root|/run|/sbin|/srv|/tmp|/usr|/usr/bin|/usr/lib|/usr/local|"
    "/usr/local/bin|/usr/share|/var|/var/lib|/var/log|/var/tmp|/Applications|/Library|/System|/Users|/Volumes|"
    "/private/tmp|/private/var|/etc|/etc/*|/private/etc|/private/etc/*";
constexpr std::string_view kSharedInHome = ".*|Desktop|Documents|Downloads|Library|Movies|Music|Pictures|Videos";

bool is_kernel_folder(std::string_view path) {
  return is_within(path, "/proc") || is_within(path, "/sys") ||
         (is_within(path, "/dev") && !is_below(path, "/dev/shm"));
}

void add_all_below(std::vector<std::string>& paths, Deadline deadline) {
  for (std::size_t i = 0; i < paths.size() && !has_passed(deadline); ++i) {
    const auto status = status_of(paths[i]);
    if (!status || !S_ISDIR(status->st_mode)) continue;
    for (const std::string& name : names_in(paths[i]).value_or(std::vector<std::string>())) {
      paths.push_back(join(paths[i], name));
    }
  }
}

std::vector<std::string> paths_matching(std::string_view pattern, GlobOptions options, Deadline deadline) {
  std::vector<std::string> paths{"/"};
  for (const std::string_view component : Split(pattern.substr(1), '/')) {
    if (options.any_depth && is_globstar(component)) {
      add_all_below(paths, deadline);
      continue;
    }
    std::vector<std::string> deeper;
    for (const std::string& folder : paths) {
      if (has_passed(deadline)) return {};
      if (component.find_first_of("*?[\\") == npos) {
        deeper.push_back(join(folder, component));
        continue;
      }
      for (const std::string& name : names_in(folder).value_or(std::vector<std::string>())) {
        if (glob_matches_path(component, name, options)) deeper.push_back(join(folder, name));
      }
    }
    paths = std::move(deeper);
  }
  return paths;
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
  if (holds_home(folder) || is_kernel_folder(folder) || is_within(folder, state_folder_)) return false;
  if (parent_of(folder) == home_ && matches_one_of(base_name(folder), kSharedInHome)) return false;
  return !matches_one_of(folder, kSharedFolders) && folder != resolved(environment_.temp_dir);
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
  if (holds_home(path) || is_kernel_folder(path) || evidence::is_cache_elsewhere(path, environment_)) return false;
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
