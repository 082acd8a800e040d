#include "saves/timeline/targets.hpp"

#include <algorithm>

#include "paths/glob.hpp"
#include "saves/timeline/sqlite_files.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

using Action = Footprint::Action;

constexpr std::size_t kMostResolvedTargets = 20'000;

class TargetResolver {
 public:
  explicit TargetResolver(Deadline deadline) : deadline_(deadline) {}

  void add(const Footprint::Target& target) {
    const std::vector<std::string> sources = matches_of(target.source, target.globbing);
    // `cp *.txt folder` writes files that need not be there yet.
    const bool keeps_names = target.is_pattern && !target.source.empty();
    for (const std::string& source : keeps_names ? sources : std::vector<std::string>()) {
      for (const std::string& folder : matches_of(std::string(parent_of(target.path)), target.globbing))
        add_landing(join(folder, base_name(source)), source, target);
    }
    for (const std::string& path :
         target.is_pattern ? matches_of(target.path, target.globbing) : std::vector{target.path}) {
      if (sources.empty() || workspace_->own_entry_at(path) != Workspace::Entry::directory) add_path(path, target);
      for (const std::string& source : is_folder(path) ? sources : std::vector<std::string>()) {
        add_landing(join(path, base_name(source)), source, target);
        add_landing(path, source, target);
      }
    }
  }

  std::map<std::string, Action> found;
  bool is_whole = true;
  bool is_exact = true;

 private:
  bool is_folder(const std::string& path) { return workspace_->entry_at(path) == Workspace::Entry::directory; }

  std::vector<std::string> matches_of(const std::string& pattern, GlobOptions options) {
    if (pattern.empty()) return {};
    const auto list = [&](const std::string& folder) -> std::optional<std::vector<Workspace::Child>> {
      if (has_passed(deadline_)) return std::nullopt;
      return workspace_->children_of(folder).value_or(std::vector<Workspace::Child>());
    };
    std::optional<std::vector<std::string>> paths = expand_glob(pattern, options, list);
    is_whole = is_whole && paths;
    return paths.value_or(std::vector<std::string>());
  }

  /// A folder is merged into one that is there, of which the rest is not touched.
  void add_landing(const std::string& path, const std::string& source, const Footprint::Target& target) {
    if (!is_folder(path)) return add_path(path, target);
    for (const std::string& name : is_whole ? names_in(source) : std::vector<std::string>())
      add_landing(join(path, name), join(source, name), target);
  }

  void add_path(const std::string& path, const Footprint::Target& target) {
    is_whole = is_whole && found.size() < kMostResolvedTargets && !has_passed(deadline_);
    if (!is_whole) return;
    const bool takes_entry = target.action == Action::remove || target.action == Action::move;
    add_entry(normal_path(workspace_->real_path(parent_of(path)), base_name(path)), target);
    // Writing goes through a link, and so does a final slash.
    if (!takes_entry || path.ends_with('/')) add_entry(workspace_->real_path(path), target);
  }

  void add_entry(const std::string& path, const Footprint::Target& target) {
    const Workspace::Entry entry = workspace_->own_entry_at(path);
    const bool takes_folder = target.recursive || target.action == Action::move;
    Action action = target.action;
    if (entry == Workspace::Entry::other || (entry != Workspace::Entry::missing && action == Action::create)) return;
    // A folder that is written into holds much that stays as it is.
    if (entry == Workspace::Entry::directory && (!takes_folder || action == Action::replace)) {
      action = Action::mention;
      is_exact = false;
    }
    found[path] = std::max(found[path], action);
    if (const std::string database(without_side_ending(path));
        !database.empty() && action > Action::create && is_sqlite_file(database))
      found[database] = std::max(found[database], Action::edit);
    // The folders above it are made with it.
    std::string_view highest = path;
    while (workspace_->own_entry_at(parent_of(highest)) == Workspace::Entry::missing) highest = parent_of(highest);
    if (highest != path && action > Action::mention && action < Action::move)
      found.try_emplace(std::string(highest), Action::create);
  }

  Deadline deadline_;
  std::unique_ptr<Workspace> workspace_ = real_workspace();
};

}  // namespace

bool resolve_targets(const Footprint& footprint, Deadline deadline, std::vector<Target>& targets) {
  TargetResolver resolver(deadline);
  for (const Footprint::Target& target : footprint.targets) resolver.add(target);
  for (const auto& [path, action] : resolver.found) targets.push_back({path, action});
  return resolver.is_whole && resolver.is_exact;
}

void mention_files_in(const std::string& folder, std::vector<Target>& targets) {
  constexpr std::size_t kMostEntries = 500;
  constexpr std::int64_t kMostBytes = 64 << 20;
  std::vector<Target> files;
  std::size_t entries = 0;
  std::int64_t bytes = 0;
  for (std::vector<std::string> waiting{folder}; !waiting.empty();) {
    const std::string next = std::move(waiting.back());
    waiting.pop_back();
    for (const std::string& name : names_in(next)) {
      const std::string path = join(next, name);
      const FileStatus status = name.starts_with('.') ? FileStatus() : status_of(path).value_or(FileStatus());
      if (S_ISDIR(status.mode) && !status_of(path + "/.git")) waiting.push_back(path);
      if (S_ISREG(status.mode)) files.push_back({path, Action::mention});
      if (++entries > kMostEntries || (bytes += status.size) > kMostBytes) return;
    }
  }
  targets.insert(targets.end(), files.begin(), files.end());
}

void TargetMap::add(const std::vector<Target>& targets) {
  for (const auto& [path, action] : targets) actions_[path] = std::max(actions_[path], action);
}

std::optional<Action> TargetMap::at(std::string_view path) const {
  const auto found = actions_.find(path);
  return found == actions_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Action> TargetMap::around(std::string_view path) const {
  std::optional<Action> gravest;
  for (; path.size() > 1 && !actions_.empty(); path = parent_of(path)) gravest = std::max(gravest, at(path));
  return gravest;
}

bool TargetMap::reaches_into(const std::string& folder) const {
  for (auto next = actions_.lower_bound(folder + '/'); next != actions_.end() && is_below(next->first, folder);
       ++next) {
    if (next->second > Action::mention) return true;
  }
  return false;
}

}  // namespace argvet::saves
