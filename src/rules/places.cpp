#include "rules/places.hpp"

#include <algorithm>

#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// A Mac's disk, and a Windows drive, take a name in any letter case.
bool may_spell(const Path& path, std::string_view place) {
  return path.may_name(place) ||
         (path.fixed() && equal_ignoring_case(without_private(path.text), without_private(place)));
}

bool may_name_or_hold(const Path& path, std::string_view folder) {
  return std::ranges::any_of(path_and_parents(folder), [&](std::string_view each) { return may_spell(path, each); });
}

/// The rest of a path on a drive as WSL and Git Bash show it: "/mnt/c", "/c".
std::optional<std::string_view> below_windows_drive(std::string_view path) {
  if (path.starts_with("/mnt/")) path.remove_prefix(4);
  return matches_one_of(path, "/[c-e]|/[c-e]/*") ? std::optional(path.substr(2)) : std::nullopt;
}

Protection named_protection(const RuleContext& context, const Path& path, Machine machine) {
  const Environment& environment = context.request.environment;
  const bool local = machine == Machine::local;
  if (path.text == "/") return {"the root directory"};
  if (may_spell(path, local ? environment.home : kRemoteHome)) return {"the home directory"};
  for (const std::string_view directory : system_folders()) {
    if (may_spell(path, directory)) return {"a system directory"};
  }
  if (!path.has_unknown && is_one_of(lower_case(parent_of(path.text)), "/home|/users")) return {"a home directory"};
  if (const std::optional<std::string_view> below = below_windows_drive(path.text)) {
    if (below->empty() || is_one_of(*below, "/Users|/Windows|/Program Files"))
      return {"a Windows drive or system directory"};
    if (parent_of(*below) == "/Users") return {"a home directory"};
  }
  if (!local) return {};
  if (may_name_or_hold(path, environment.home)) return {"a parent of the home directory"};
  const std::string_view tree = project_tree(context);
  if (tree.empty()) return {};
  if (path.may_name(tree)) return {"the working tree", true};
  if (may_name_or_hold(path, tree)) return {"a parent of the working tree"};
  for (const std::string_view part : {"/.git", "/.git/objects", "/.git/refs"}) {
    if (may_spell(path, concat({tree, part}))) return {"the repository's history"};
  }
  return {};
}

}  // namespace

std::string_view project_tree(const RuleContext& context) {
  const Environment& environment = context.request.environment;
  const std::string_view tree = context.inspector.working_tree();
  const bool is_no_project =
      is_within(environment.home, tree) || tree == environment.temp_dir || is_system_folder(tree);
  return is_no_project ? std::string_view{} : tree;
}

Protection protection_of(const RuleContext& context, const Path& path, Machine machine) {
  if (!path.rooted || path.has_unknown) return {};
  context.budget.spend(path.has_pattern ? 4 * cost::kPathTable : cost::kPathTable, {});
  if (path.has_pattern && is_one_of(base_name(path.text), "*|**|*.*|?*|.*|.[!.]*|.[^.]*|.??*")) {
    Path folder = path;
    folder.text = parent_of(path.text);
    Protection protection =
        without_private(folder.text) == "/tmp" ? Protection{} : named_protection(context, folder, machine);
    protection.contents_only = true;
    const bool hidden_only = base_name(path.text).starts_with('.');
    if (!protection.what.empty() && !(hidden_only && protection.is_working_tree)) return protection;
  }
  return named_protection(context, path, machine);
}

std::string shown(const RuleContext& context, const Path& path) {
  const std::string_view home = is_within(path.text, kRemoteHome) ? kRemoteHome : context.request.environment.home;
  return shortened(path.rooted && is_below(path.text, home) ? concat({"~", path.text.substr(home.size())}) : path.text,
                   200);
}

}  // namespace argvet
