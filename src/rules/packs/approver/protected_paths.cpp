#include "rules/packs/approver/protected_paths.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "rules/guard_files.hpp"

namespace argvet {
namespace {

constexpr std::string_view kInAnyFolder =
    ".git|.argvet.json|.claude|.mcp.json|.codex|.gemini|.qwen|.copilot|.cursor|.opencode|opencode.json|"
    "opencode.jsonc|.github/hooks";
constexpr std::string_view kInHome =
    ".bashrc|.bash_profile|.bash_login|.bash_logout|.bash_aliases|.profile|.zshenv|.zprofile|.zshrc|.zlogin|.zlogout|"
    ".kshrc|.cshrc|.tcshrc|.login|.pam_environment|.ssh|.gitconfig|.claude.json";
constexpr std::string_view kInConfigHome = "argvet|git|fish|zsh|opencode|environment.d";
constexpr std::string_view kInRoot = "etc|Library/Application Support/ClaudeCode";
/// Claude Code keeps further working trees here.
constexpr std::string_view kWorktrees = "/.claude/worktrees/";

bool has_protected_name(std::string_view path) {
  std::string names = concat({"/", lower_case(path), "/"});
  if (const std::size_t at = names.find(kWorktrees); at != npos && at + kWorktrees.size() < names.size()) {
    names.erase(at, kWorktrees.size() - 1);
  }
  for (const std::string_view name : Split(kInAnyFolder, '|')) {
    if (contains(names, concat({"/", name, "/"}))) return true;
  }
  return false;
}

}  // namespace

ProtectedPaths::ProtectedPaths(const Environment& environment, std::string_view tree, Workspace* workspace)
    : tree_(tree), workspace_(workspace) {
  add(tree, kInAnyFolder);
  add(environment.home, kInAnyFolder);
  add(environment.home, kInHome);
  add(environment.config_home, kInConfigHome);
  add(environment.state_home, "argvet");
  add("/", kInRoot);
  // A manager of dotfiles links single files into folders that are real.
  add(environment.config_home, concat({kUserFile, "|", kUserPlugin, "|git/config|fish/config.fish"}));
  add(environment.home, kHostFiles);
  add(tree, kHostFiles);
  add(tree, ".git/hooks");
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
    return is_within(lower, lower_case(place)) && !is_below(path, concat({parent_of(place), "/.claude/worktrees"}));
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
