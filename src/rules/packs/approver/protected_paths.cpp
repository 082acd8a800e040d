#include "rules/packs/approver/protected_paths.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "rules/guard_files.hpp"

namespace argvet {
namespace {

constexpr std::string_view kInAnyFolder = ".git|.argvet.json";
constexpr std::string_view kInHome = ".pam_environment|.ssh|.gitconfig";
constexpr std::string_view kInConfigHome = "argvet|git|fish|zsh|environment.d";

}  // namespace

ProtectedPaths::ProtectedPaths(const Environment& environment, std::span<const std::string_view> configuration,
                               std::string_view tree, Workspace* workspace)
    : tree_(tree), workspace_(workspace), names_(kInAnyFolder) {
  for (const HostFolder& host : environment.hosts) {
    names_ += concat({"|", host.files->configuration_names});
    if (!host.files->worktrees.empty()) worktrees_.push_back(concat({"/", host.files->worktrees, "/"}));
    add(host.path, ".");
    add(environment.home, host.files->configuration_paths);
  }
  add(tree, names_);
  add(environment.home, names_);
  add(environment.home, kInHome);
  for (const std::string_view name : startup_files()) add(environment.home, name);
  add(environment.config_home, kInConfigHome);
  add(environment.state_home, "argvet");
  add(environment.data_home, "argvet");
  add("/", "etc");
  // A manager of dotfiles links single files into folders that are real.
  add(environment.config_home, concat({kUserFile, "|git/config|fish/config.fish"}));
  for (const std::string& file : host_settings(environment, tree)) add(file, ".");
  for (const std::string_view file : configuration) {
    if (file.starts_with('/')) add(file, ".");
  }
  add(tree, ".git/hooks");
}

bool ProtectedPaths::has_protected_name(std::string_view path) const {
  std::string names = concat({"/", lower_case(path), "/"});
  for (const std::string& folder : worktrees_) {
    const std::size_t at = names.find(folder);
    if (at != npos && at + folder.size() < names.size()) names.erase(at, folder.size() - 1);
  }
  return std::ranges::any_of(Split(names_, '|'), [&](std::string_view name) {
    return contains(names, concat({"/", name, "/"}));
  });
}

void ProtectedPaths::add(std::string_view folder, std::string_view names) {
  for (const std::string_view name : Split(names, '|')) {
    const std::string place = normal_path(folder, name);
    places_.push_back(place);
    if (workspace_ == nullptr) continue;
    if (std::string real = workspace_->real_path(place); real != place) places_.push_back(std::move(real));
  }
}

bool ProtectedPaths::covers(std::string_view path) const {
  // A working tree may itself lie below such a name, and is no less the agent's for that.
  const bool in_tree = is_within(path, tree_);
  if (has_protected_name(in_tree ? path.substr(tree_.size()) : path)) return true;
  const std::string lower = lower_case(path);
  return std::ranges::any_of(places_, [&](const std::string& place) {
    if (in_tree && is_below(tree_, place)) return false;
    const auto holds_path = [&](const std::string& folder) {
      return path.starts_with(concat({parent_of(place), folder}));
    };
    return is_within(lower, lower_case(place)) && std::ranges::none_of(worktrees_, holds_path);
  });
}

std::optional<std::string> ProtectedPaths::below(std::string_view folder, bool existing) const {
  const std::string lower = lower_case(folder);
  for (const std::string& place : places_) {
    if (!is_below(lower_case(place), lower)) continue;
    if (!existing || workspace_ == nullptr || workspace_->own_entry_at(place) != Workspace::Entry::missing)
      return place;
  }
  return std::nullopt;
}

std::optional<std::string> ProtectedPaths::matched_by(std::string_view pattern) const {
  for (const std::string& place : places_) {
    if (!base_name(place).starts_with('.') || is_below(tree_, place)) continue;
    for (std::string_view head = pattern; head.starts_with('/') && head != "/"; head = parent_of(head)) {
      if (glob_matches_path(head, place)) return place;
    }
  }
  return std::nullopt;
}

}  // namespace argvet
