#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parse/tasks/task.hpp"

namespace argvet::tasks {

struct Package {
  std::string folder;
  /// Its package.json.
  DataNode manifest;

  std::string_view name() const { return manifest["name"].text(); }
  bool depends_on(const Package& other) const;
  /// Adds the script, or each that a pattern such as `build:*` matches, between its `pre` and `post` scripts.
  void add_script(std::string_view script, const std::vector<std::string>& arguments, std::vector<Step>& steps) const;
};

/// The packages of the workspace that holds `directory`, as package.json or pnpm-workspace.yaml lists them. The root
/// is the first. Outside a workspace, the nearest package is a root without members.
std::vector<Package> workspace_packages(std::string_view directory, Project& project);

/// The packages that `call.packages` chooses. "*" is every one but the root, and "//" is the root.
std::vector<const Package*> chosen_packages(const std::vector<Package>& packages, const TaskCall& call, Budget& budget);

}  // namespace argvet::tasks
