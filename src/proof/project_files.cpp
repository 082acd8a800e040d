#include "proof/project_files.hpp"

#include <algorithm>

#include "paths/classes.hpp"
#include "paths/credential_shapes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "proof/gap.hpp"
#include "rules/packs/approver/protected_paths.hpp"

namespace argvet::proof {
namespace {

using Entry = Workspace::Entry;

/// A larger tree takes longer to walk than a person takes to answer.
constexpr std::size_t kMostEntries = 100'000;
/// On a slow disk the hook would else run out of time, and then refuse the call.
constexpr std::chrono::seconds kWalkPatience{2};
constexpr std::size_t kMostSettingsBytes = 256 << 10;

bool matches_any(std::string_view name, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

bool is_in_secret_folder(std::string_view relative) {
  for (const std::string_view name : Split(relative, '/')) {
    if (name.starts_with('.') && is_secret_folder(name)) return true;
  }
  return false;
}

}  // namespace

bool is_plain_name(std::string_view path) {
  return path.find_first_of(" \t\n\r\v\f'\"\\*?[") == npos && !path.starts_with('-') && !contains(path, "/-");
}

ProjectFiles::ProjectFiles(const Claim& claim, const PermissionMatcher& permissions)
    : claim_(claim),
      permissions_(permissions),
      workspace_(claim.workspace),
      root_(claim.project),
      deadline_(std::chrono::steady_clock::now() + kWalkPatience) {
  if (workspace_ == nullptr) return;
  root_ = workspace_->real_path(root_);
  ignores_.emplace(*workspace_);
  const std::string home = workspace_->real_path(claim.environment.home);
  require(!is_within(home, root_) && !is_shared_folder(root_, home), {"it runs in no project"});
}

std::string ProjectFiles::real_path_inside(std::string_view path) {
  const std::string whole = concat({path, "/"});
  // Where `..` leads is known only below a folder that is there now.
  for (std::size_t at = whole.find("/../"); workspace_ != nullptr && at != npos; at = whole.find("/../", at + 1))
    require(workspace_->entry_at(whole.substr(0, at + 1)) == Entry::directory, {"a path leads up from nowhere"});
  std::string real = workspace_ != nullptr ? workspace_->real_path(path) : normal_path("/", path);
  require(is_within(real, root_), {"it reaches outside the project"});
  return real;
}

bool ProjectFiles::exists(std::string_view path) const {
  return workspace_ == nullptr || workspace_->entry_at(path) != Entry::missing;
}

std::vector<Workspace::Child> ProjectFiles::children_of(const std::string& folder) {
  std::optional<std::vector<Workspace::Child>> children = workspace_->children_of(folder);
  if (!children) throw Gap("a folder cannot be listed");
  require((entries_seen_ += children->size()) <= kMostEntries && !has_passed(deadline_), {"it reaches too many files"});
  return *std::move(children);
}

std::vector<std::string> ProjectFiles::matches_of(std::string_view pattern) {
  for (const std::string_view name : Split(pattern, '/'))
    require(name == ".." || !name.starts_with('.') || !glob_matches(name, ".."), {"a glob may match .."});
  if (workspace_ == nullptr) return {real_path_inside(pattern)};
  const auto list = [&](const std::string& folder) {
    const std::string real = real_path_inside(concat({folder, "/"}));
    return std::optional(workspace_->entry_at(real) == Entry::directory ? children_of(real)
                                                                        : std::vector<Workspace::Child>());
  };
  // Letter case is tried both ways, since ignoring it narrows `[!a]`.
  std::set<std::string> matches;
  for (const bool widely : {false, true}) {
    const auto found = expand_glob(pattern, {.any_depth = widely, .hidden_files = true, .any_case = widely}, list);
    if (!found) throw Gap("a glob cannot be expanded");
    matches.insert(found->begin(), found->end());
  }
  return {matches.begin(), matches.end()};
}

void ProjectFiles::check_permission(std::string_view path, Access access) const {
  if (const PermissionRule* rule = permissions_.for_path(path, access))
    throw Gap(concat({"the rule ", rule->text, " may apply"}));
}

void ProjectFiles::check_contents(const std::string& real) const {
  const auto text = [&] {
    return workspace_ != nullptr ? workspace_->read_file(real, kMostSettingsBytes) : std::nullopt;
  };
  const Secrecy secrecy = secrecy_of(real, &claim_.environment);
  const bool is_public = secrecy == Secrecy::none || (secrecy == Secrecy::key_file && !holds_private_key(real, text()));
  require(
      is_public && !is_in_secret_folder(relative_to(root_, real)) && !is_within(real, claim_.environment.state_home),
      {"it may show a secret"});
  if (!may_hold_credentials(real) || workspace_ == nullptr) return;
  const std::string settings = text().value_or("");
  require(settings.size() < kMostSettingsBytes && credentials_in_text(settings).empty(), {"it may show a secret"});
}

void ProjectFiles::check(std::string_view path, Use use) {
  const std::string real = real_path_inside(path);
  const std::string named = normal_path("/", path);
  check_permission(real, Access::read);
  check_permission(named, Access::read);
  if (use == Use::name) return;
  require(workspace_ == nullptr || workspace_->entry_at(real) != Entry::other, {"it reads a pipe or a device"});
  require(named == real || secrecy_of(named) == Secrecy::none, {"it may show a secret"});
  check_contents(real);
}

void ProjectFiles::check_committed(std::string_view path) const {
  require(is_within(path, root_), {"it reaches outside the project"});
  check_permission(path, Access::read);
  const Secrecy secrecy = secrecy_of(path, &claim_.environment);
  require((secrecy == Secrecy::none || (secrecy == Secrecy::key_file && !holds_private_key(path, std::nullopt))) &&
              !is_in_secret_folder(relative_to(root_, path)) && !may_hold_credentials(path),
          {"it may show a secret"});
}

void ProjectFiles::check_below(const std::string& path, Use use, const Walk& walk) {
  check(path, use);
  if (workspace_ == nullptr || workspace_->entry_at(path) != Entry::directory) return;
  std::set<std::string> seen;
  walk_folder(real_path_inside(path), use, walk, seen);
}

bool ProjectFiles::is_skipped(const std::string& path, bool is_folder, const Walk& walk) {
  const std::string_view name = base_name(path);
  if (matches_any(name, is_folder ? walk.skipped_folders : walk.skipped_files)) return true;
  if (matches_any(name, walk.only_names)) return false;
  if (!is_folder && !walk.only_names.empty()) return true;
  if (!walk.skips_hidden && !walk.skips_ignored) return false;
  using Ruling = IgnorePatterns::Ruling;
  const Ruling ruling = ignores_ ? ignores_->ruling_on(path, is_folder, root_) : Ruling::kept;
  // A `!` in an ignore file also brings a hidden file back.
  return ruling == Ruling::none ? walk.skips_hidden && name.starts_with('.')
                                : ruling != Ruling::kept && walk.skips_ignored;
}

void ProjectFiles::walk_folder(const std::string& real, Use use, const Walk& walk, std::set<std::string>& seen) {
  // git's objects are compressed, and their names are hashes.
  if (!seen.insert(real).second || real.ends_with("/.git/objects")) return;
  for (const Workspace::Child& child : children_of(real)) {
    const std::string path = join(real, child.name);
    require(!(walk.skips_ignored || walk.skips_hidden) || !is_one_of(child.name, ".ignore|.rgignore"),
            {"it follows ", child.name});
    const bool is_link = child.entry == Entry::link;
    const bool is_folder = child.entry == Entry::directory ||
                           (is_link && walk.enters_links && workspace_->entry_at(path) == Entry::directory);
    if ((is_link && !walk.follows_links) || is_skipped(path, is_folder, walk)) continue;
    if (is_folder && !is_link) {
      walk_folder(path, use, walk, seen);
      if (!walk.only_names.empty() && !matches_any(child.name, walk.only_names)) continue;
    }
    require(!walk.needs_plain_names || is_plain_name(relative_to(root_, path)), {"a file's name may be split"});
    if (is_link || child.entry == Entry::other) {
      check(path, use);
      if (is_folder) walk_folder(real_path_inside(path), use, walk, seen);
      continue;
    }
    check_permission(path, Access::read);
    if (use == Use::contents && !is_folder) check_contents(path);
  }
}

void ProjectFiles::check_new(std::string_view path, bool is_folder, bool needs_plain_name) {
  const std::string real = real_path_inside(path);
  const ProtectedPaths protected_paths(claim_.environment, {}, root_, workspace_);
  require(!needs_plain_name || is_plain_name(relative_to(root_, real)), {"it makes a file with an unusual name"});
  require(!is_tool_state(relative_to(root_, real)), {"it makes something among settings"});
  for (const std::string& each : {real, normal_path("/", path)}) {
    require(!protected_paths.covers(each), {"it makes something among settings"});
    check_permission(each, Access::create);
  }
  const Entry entry = workspace_ != nullptr ? workspace_->own_entry_at(path) : Entry::missing;
  require(entry == Entry::missing || (is_folder && entry == Entry::directory), {"it changes a file"});
}

}  // namespace argvet::proof
