#include "parse/tasks/packages.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::tasks {
namespace {

Package package_in(std::string_view folder, Project& project) {
  return {std::string(folder), project.read_data(path_from(folder, "package.json"))};
}

/// As npm-run-all reads `build:*`: a single star matches no colon.
bool matches_script_pattern(std::string pattern, std::string name) {
  if (contains(pattern, "**")) return glob_matches(pattern, name);
  std::ranges::replace(pattern, ':', '/');
  std::ranges::replace(name, ':', '/');
  return glob_matches_path(pattern, name);
}

/// Adds the folders below `root` that match a pattern such as "packages/*" or "apps/**".
void add_matching_folders(const std::string& root, std::string_view pattern, Project& project,
                          std::set<std::string>& folders) {
  const auto list = [&](const std::string& folder) {
    std::vector<Workspace::Child> children;
    for (std::string& name : project.folders_in(folder)) {
      if (name != "node_modules") children.push_back({std::move(name), Workspace::Entry::directory});
    }
    return children;
  };
  const auto matches = expand_glob(concat({escape_glob(root), "/", pattern, "/"}), {.any_depth = true}, list);
  for (const std::string& folder : matches.value_or(std::vector<std::string>())) folders.insert(path_from("/", folder));
}

void add_members(std::vector<Package>& packages, const DataNode& patterns, Project& project) {
  const std::string root = packages.front().folder;
  std::set<std::string> folders;
  for (const DataNode& pattern : patterns.as_list()) {
    if (pattern.is_scalar() && !pattern.text().starts_with('!'))
      add_matching_folders(root, pattern.text(), project, folders);
  }
  for (const std::string& folder : folders) {
    const auto excludes = [&](const DataNode& pattern) {
      const std::string glob =
          pattern.text().starts_with('!') ? path_from(escape_glob(root), pattern.text().substr(1)) : "";
      return glob_matches(glob, folder) || glob_matches(glob, folder + "/");
    };
    if (folder == root || std::ranges::any_of(patterns.as_list(), excludes)) continue;
    if (Package package = package_in(folder, project); package.manifest) packages.push_back(std::move(package));
  }
}

bool is_selected_by(std::string_view selector, const Package& package, const Package& root, const TaskCall& call) {
  const bool is_root = &package == &root;
  if (selector == "//") return is_root;
  // Which packages have changed, as `[origin/main]` asks, is not known: any may have.
  if (selector.ends_with(']')) selector = selector.substr(0, selector.rfind('['));
  if (selector.empty() || selector == "*") return !is_root;
  if (selector.starts_with('{') && selector.ends_with('}')) selector = selector.substr(1, selector.size() - 2);
  const std::string_view name = package.name();
  if (glob_matches(selector, name) || (name.starts_with('@') && glob_matches(selector, base_name(name)))) return true;
  const std::string path = path_from(escape_glob(call.directory), selector);
  if (contains(selector, "**")) return glob_matches(path, package.folder);
  // npm takes a folder for the packages in it.
  return glob_matches_path(path, package.folder) ||
         (!is_root && !selector.starts_with('.') && path == parent_of(package.folder));
}

/// `name...` adds a package's dependencies and `...name` its dependents; a `^` leaves out the package itself.
std::set<const Package*> selected_by(std::string_view selector, const std::vector<Package>& packages,
                                     const TaskCall& call, Budget& budget) {
  const bool adds_dependents = selector.starts_with("...");
  selector.remove_prefix(adds_dependents ? 3 : 0);
  const bool adds_dependencies = selector.ends_with("...");
  selector.remove_suffix(adds_dependencies ? 3 : 0);
  const bool drops_itself = selector.starts_with('^') || selector.ends_with('^');
  if (drops_itself) selector = selector.substr(selector.starts_with('^') ? 1 : 0, selector.size() - 1);
  std::vector<const Package*> found;
  budget.spend(8 * packages.size(), {});
  for (const Package& package : packages) {
    if (is_selected_by(selector, package, packages.front(), call)) found.push_back(&package);
  }
  const auto named = static_cast<std::ptrdiff_t>(found.size());
  std::set<const Package*> seen(found.begin(), found.end());
  for (std::size_t next = 0; next < found.size() && (adds_dependents || adds_dependencies); ++next) {
    budget.spend(8 * packages.size(), {});
    for (const Package& other : packages) {
      const bool is_related =
          (adds_dependents && other.depends_on(*found[next])) || (adds_dependencies && found[next]->depends_on(other));
      if (is_related && seen.insert(&other).second) found.push_back(&other);
    }
  }
  return {found.begin() + (drops_itself ? named : 0), found.end()};
}

}  // namespace

bool Package::depends_on(const Package& other) const {
  return manifest["dependencies"][other.name()] || manifest["devDependencies"][other.name()] ||
         manifest["optionalDependencies"][other.name()];
}

void Package::add_script(std::string_view script, const std::vector<std::string>& arguments,
                         std::vector<Step>& steps) const {
  const DataNode& scripts = manifest["scripts"];
  if (contains(script, '*') && !scripts[script]) {
    for (const DataNode& each : scripts.items) {
      if (matches_script_pattern(std::string(script), each.key)) add_script(each.key, arguments, steps);
    }
  }
  if (!scripts[script]) return;
  for (const std::string_view prefix : {"pre", "", "post"}) {
    const DataNode& text = scripts[concat({prefix, script})];
    if (text.text().empty()) continue;
    steps.push_back({text.scalar, path_from(folder, "package.json"), folder});
    if (prefix.empty()) steps.back().script.append_made_up(quoted_words(arguments));
  }
}

std::vector<Package> workspace_packages(std::string_view directory, Project& project) {
  std::vector<Package> nearest;
  for (const std::string_view folder : path_and_parents(directory)) {
    std::vector<Package> packages{package_in(folder, project)};
    const DataNode& listed = packages.front().manifest["workspaces"];
    DataNode patterns = project.read_data(path_from(folder, "pnpm-workspace.yaml"))["packages"];
    if (!patterns) patterns = listed["packages"] ? listed["packages"] : listed;
    if (!patterns) patterns = project.read_data(path_from(folder, "lerna.json"))["packages"];
    if (patterns) {
      add_members(packages, patterns, project);
      return packages;
    }
    if (nearest.empty() && packages.front().manifest) nearest = std::move(packages);
  }
  return nearest;
}

std::vector<const Package*> chosen_packages(const std::vector<Package>& packages, const TaskCall& call,
                                            Budget& budget) {
  if (packages.empty()) return {};
  const auto excludes = [](const std::string& selector) { return selector.starts_with('!'); };
  std::set<const Package*> chosen;
  if (std::ranges::all_of(call.packages, excludes)) chosen = selected_by("*", packages, call, budget);
  for (const std::string& selector : call.packages) {
    if (!excludes(selector))
      chosen.merge(selected_by(selector == "*" && packages.size() == 1 ? "//" : selector, packages, call, budget));
  }
  for (const std::string& selector : call.packages) {
    if (!excludes(selector)) continue;
    for (const Package* package : selected_by(std::string_view(selector).substr(1), packages, call, budget))
      chosen.erase(package);
  }
  return {chosen.begin(), chosen.end()};
}

std::vector<Step> plan_package_script(const TaskCall& call, Project& project) {
  std::vector<Step> steps;
  if (call.operands.empty()) return steps;
  if (call.packages.empty()) {
    const std::string path = project.find_upward(call.directory, "package.json");
    if (!path.empty()) package_in(parent_of(path), project).add_script(call.operands.front(), call.forwarded, steps);
    return steps;
  }
  std::vector<Package> packages = workspace_packages(call.directory, project);
  // A package that is chosen by its path is found even if no workspace lists it.
  for (const std::string& selector : call.packages) {
    const std::string folder = path_from(call.directory, selector);
    if (!contains(selector, '/') || selector == "//" || std::ranges::count(packages, folder, &Package::folder) > 0)
      continue;
    if (Package package = package_in(folder, project); package.manifest) packages.push_back(std::move(package));
  }
  for (const Package* package : chosen_packages(packages, call, project.budget)) {
    package->add_script(call.operands.front(), call.forwarded, steps);
  }
  return steps;
}

}  // namespace argvet::tasks
