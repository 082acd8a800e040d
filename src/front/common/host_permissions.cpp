#include "front/common/host_permissions.hpp"

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "git/repository.hpp"
#include "hosts/common/settings.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "workspace/files.hpp"

namespace argvet {
namespace {

/// Empty if the host does not say.
std::string starting_folder(const Host& host) {
  const char* variable = host.approving.project_variable;
  const char* folder = variable != nullptr ? std::getenv(variable) : nullptr;
  return folder != nullptr && folder[0] == '/' ? normal_path("/", folder) : "";
}

/// Where the host may have been started, or may keep the project's settings.
std::set<std::string> project_folders(const Host& host, const Environment& environment, Workspace& workspace) {
  std::set<std::string> folders;
  for (const std::string& start : {environment.cwd, workspace.real_path(environment.cwd), starting_folder(host)}) {
    if (start.empty()) continue;
    const std::optional<std::string> top = workspace.working_tree_of(start);
    for (std::string_view folder = start; folder != "/"; folder = parent_of(folder)) {
      folders.emplace(folder);
      if (folder == top) break;
    }
    if (std::string main = top ? git::main_tree_of(workspace, *top) : ""; !main.empty())
      folders.insert(std::move(main));
  }
  return folders;
}

void add_permissions(const std::string& file, PermissionRules& permissions) {
  try {
    const Json settings = parse_settings(read_file_if_present(file).value_or(""), true);
    for (const char* list : {"deny", "ask"}) {
      const Json::json_pointer place = Json::json_pointer("/permissions") / list;
      if (!settings.contains(place)) continue;
      for (const Json& rule : settings[place])
        permissions.rules.push_back({rule.get<std::string>(), file, std::string_view(list) == "deny"});
    }
  } catch (const std::exception&) {
    permissions.unread_file = file;
  }
}

}  // namespace

std::string project_of(const Host& host, const Environment& environment, Workspace& workspace) {
  const std::string cwd = workspace.real_path(environment.cwd);
  std::string tree = workspace.working_tree_of(cwd).value_or(cwd);
  const std::string named = starting_folder(host);
  if (named.empty()) return tree;
  const std::string start = workspace.real_path(named);
  if (is_within(cwd, start)) return is_within(workspace.real_path(environment.home), start) ? tree : start;
  return git::main_tree_of(workspace, tree) == start ? tree : "";
}

PermissionRules read_permissions(const Host& host, const Environment& environment, Workspace& workspace) {
  const std::set<std::string> folders = project_folders(host, environment, workspace);
  const std::string user_folder = host.user_folder(environment);
  std::set<std::string> files;
  for (const std::string_view name : Split(host.files.settings, '|')) files.insert(join(user_folder, name));
  for (const std::string& folder : folders) {
    for (const std::string_view name : Split(host.files.project_settings, '|')) files.insert(join(folder, name));
  }
  const auto list = [&](const std::string& folder) {
    return std::optional(workspace.children_of(folder + "/").value_or(std::vector<Workspace::Child>()));
  };
  for (const std::string_view pattern : Split(host.approving.managed_settings, '|')) {
    const auto matches = expand_glob(normal_path(escape_glob(user_folder), pattern), {}, list);
    if (matches) files.insert(matches->begin(), matches->end());
  }
  PermissionRules permissions{.folders = {folders.begin(), folders.end()}};
  for (const std::string& file : files) add_permissions(file, permissions);
  return permissions;
}

}  // namespace argvet
