#include "policy/configuration.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/config_error.hpp"
#include "base/text.hpp"
#include "git/repository.hpp"
#include "paths/paths.hpp"
#include "policy/trust.hpp"
#include "rules/guard_files.hpp"
#include "rules/policy.hpp"
#include "workspace/files.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostConfigurationBytes = 16 << 20;
constexpr std::size_t kMostErrors = 8;

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// Where a project's policy lies.
struct ProjectFolder {
  /// Empty if there is none.
  std::string path;
  /// It has a project's file, or HEAD has one there. Else it is only the top of a working tree.
  bool has_policy = false;
};

/// The nearest folder with a project's file, or else the top of the git working tree.
ProjectFolder project_folder_of(std::string_view directory) {
  // From the top, since a line can name a folder that lies far below anything that exists.
  std::vector<std::string> folders{"/"};
  for (std::size_t end = 0; end != npos; end = directory.find('/', end + 1)) {
    std::string folder(directory.substr(0, directory.find('/', end + 1)));
    if (!exists(folder)) break;
    folders.push_back(std::move(folder));
  }
  const std::unique_ptr<Workspace> workspace = real_workspace();
  const std::optional<std::string> top = workspace->working_tree_of(folders.back());
  const bool may_be_in_git = top && git::may_be_committed(*workspace, *top, kProjectFile);
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    const std::string file = normal_path(*folder, kProjectFile);
    if (exists(file) || (may_be_in_git && git::may_be_committed(*workspace, *top, relative_to(*top, file)) &&
                         git::committed_file(*workspace, workspace->real_path(file)))) {
      return {*folder, true};
    }
    if (*folder == top) return {*folder};
  }
  return {};
}

std::string read_working_copy(const std::string& file) { return read_regular_file(file, kMostConfigurationBytes); }

std::string read_committed(const std::string& file) {
  const std::unique_ptr<Workspace> workspace = real_workspace();
  std::optional<std::string> text = git::committed_file(*workspace, workspace->real_path(file));
  if (!text) throw std::runtime_error(file + " is not committed");
  return *std::move(text);
}

void append(Layers& layers, const Layers& more) { layers.insert(layers.end(), more.begin(), more.end()); }

void shorten(std::vector<std::string>& errors) {
  if (errors.size() <= kMostErrors) return;
  const std::size_t more = errors.size() - kMostErrors;
  errors.resize(kMostErrors);
  errors.back() += concat({" (and ", std::to_string(more), " more)"});
}

bool are_same(const Layers& a, const Layers& b) {
  return std::ranges::equal(a, b, [](const Layer& x, const Layer& y) { return *x.document == *y.document; });
}

bool are_surely_committed(const Layers& layers) {
  const std::unique_ptr<Workspace> workspace = real_workspace();
  const auto top = layers.empty() ? std::nullopt : workspace->working_tree_of(parent_of(layers.back().file));
  return top && std::ranges::all_of(layers, [&](const Layer& layer) {
           return is_below(layer.file, *top) &&
                  git::is_surely_as_committed(*workspace, *top, relative_to(*top, layer.file));
         });
}

/// A registry, and what it was each time that a file locked rules and another file followed.
struct Stack {
  Registry registry;
  std::vector<Policy::Lock> locks;
  std::ptrdiff_t locked_rules = 0;

  /// Faults go to `errors`, if it is given.
  Stack with(const Layers& layers, std::vector<std::string>* errors = nullptr) const {
    Stack stack = *this;
    std::vector<std::string> ignored;
    for (const Layer& layer : layers) {
      const std::ptrdiff_t locked = std::ranges::count(stack.registry.rules(), true, &Rule::locked);
      if (locked > std::exchange(stack.locked_rules, locked)) {
        stack.locks.push_back({std::string(stack.registry.settings().files.back()), stack.registry});
      }
      stack.registry.apply(*layer.document, layer.file, errors != nullptr ? errors : &ignored);
    }
    return stack;
  }
};

/// Holds the files that count in every project, and makes each project's configuration from them.
class ConfigurationLoader {
 public:
  ConfigurationLoader(const Environment& environment, std::span<const std::string> rule_files)
      : environment_(environment) {
    for (const std::string& file : {std::string(kMachineFile), normal_path(environment.config_home, kUserFile)}) {
      if (exists(file)) append(outer_, read_layers(file, environment.home, read_working_copy, errors_));
    }
    if (!outer_.empty()) base_ = base_.with(outer_, &errors_);
    for (const std::string& name : rule_files) {
      // Only a file that is named on the command line may be a pipe.
      std::error_code unknown;
      const std::string file =
          name.starts_with('/') ? name : normal_path(std::filesystem::current_path(unknown).native(), name);
      const auto read = [&](const std::string& each) {
        return each == file ? read_file(name, kMostConfigurationBytes) : read_working_copy(each);
      };
      append(named_, read_layers(file, environment.home, read, errors_));
    }
  }

  /// `folder` is empty for no project. `policy` may hold what leads to other projects.
  Configuration load(const std::string& folder, Policy policy) const {
    Configuration configuration{.layers = outer_, .errors = errors_};
    Stack stack = folder.empty()
                      ? base_.with(named_, &configuration.errors)
                      : with_project(normal_path(folder, kProjectFile), configuration, policy.project.emplace());
    append(configuration.layers, named_);
    shorten(configuration.errors);
    for (Policy::Lock& lock : stack.locks) lock.registry.read_as_far_as(stack.registry);
    policy.locks = std::move(stack.locks);
    configuration.skips_prompts = base_.registry.settings().skip_prompts && stack.registry.settings().skip_prompts;
    configuration.registry = std::move(stack.registry);
    configuration.registry.set_policy(std::make_shared<Policy>(std::move(policy)));
    return configuration;
  }

  const Registry& registry_of(const std::string& folder) const {
    const std::lock_guard lock(mutex_);
    auto known = other_projects_.find(folder);
    if (known == other_projects_.end()) known = other_projects_.emplace(folder, load(folder, {}).registry).first;
    return known->second;
  }

 private:
  Stack with_project(const std::string& file, Configuration& configuration, Policy::Project& project) const {
    // A file that was deleted loosens all that it set, and so waits for its commit like any other loosening.
    const bool is_there = exists(file);
    Layers layers = is_there ? read_layers(file, environment_.home, read_working_copy, configuration.errors) : Layers();
    if (is_there && layers.empty()) {
      layers = committed_layers(file);
      if (!layers.empty()) configuration.errors.back() += ". The committed file counts instead";
    }
    append(configuration.layers, layers);
    Stack stack = base_.with(layers, &configuration.errors).with(named_, &configuration.errors);

    ProjectParts parts = split_project(layers, outer_, base_.registry);
    project.file = file;
    if (is_there) configuration.project_file = file;
    configuration.trusted = counts_whole(file, parts);
    configuration.loosenings = std::move(parts.loosenings);
    if (!configuration.trusted) {
      project.as_written = base_.with(parts.without_wording).with(named_).registry;
      stack = base_.with(parts.rest).with(named_);
    }
    project.committed = [this, file, layers] { return committed_registry(file, layers); };
    return stack;
  }

  bool counts_whole(const std::string& file, const ProjectParts& parts) const {
    return parts.loosenings.empty() || is_trusted(environment_, file, parts.loosenings);
  }

  /// What git does not hold, or holds broken, is left out.
  Layers committed_layers(const std::string& file) const {
    std::vector<std::string> ignored;
    return read_layers(file, environment_.home, read_committed, ignored);
  }

  /// The nearest file that HEAD has, at or above `file`. A new file in a subfolder does not hide it.
  Layers nearest_committed_layers(const std::string& file) const {
    const std::unique_ptr<Workspace> workspace = real_workspace();
    const std::optional<std::string> top = workspace->working_tree_of(parent_of(file));
    for (std::string_view folder = parent_of(file); top; folder = parent_of(folder)) {
      const std::string each = normal_path(folder, kProjectFile);
      Layers layers =
          git::may_be_committed(*workspace, *top, relative_to(*top, each)) ? committed_layers(each) : Layers();
      if (!layers.empty() || folder == *top) return layers;
    }
    return {};
  }

  const Registry* committed_registry(const std::string& file, const Layers& working) const {
    const std::lock_guard lock(mutex_);
    const auto [known, is_new] = committed_.try_emplace(file);
    if (const Layers layers = is_new && !are_surely_committed(working) ? nearest_committed_layers(file) : working;
        !are_same(layers, working)) {
      const ProjectParts parts = split_project(layers, outer_, base_.registry);
      const bool is_whole = layers.empty() || counts_whole(layers.back().file, parts);
      known->second = base_.with(is_whole ? layers : parts.rest).with(named_).registry;
    }
    return known->second ? &*known->second : nullptr;
  }

  Environment environment_;
  /// The machine's and the user's.
  Layers outer_;
  Layers named_;
  Stack base_;
  std::vector<std::string> errors_;

  mutable std::mutex mutex_;
  mutable std::map<std::string, std::optional<Registry>> committed_;
  mutable std::map<std::string, Registry> other_projects_;
};

}  // namespace

Configuration load_configuration(const Environment& environment, std::span<const std::string> rule_files) {
  const auto loader = std::make_shared<const ConfigurationLoader>(environment, rule_files);
  const ProjectFolder own = project_folder_of(environment.cwd);
  const auto registry_at = [loader = loader.get(), own](std::string_view directory) -> const Registry* {
    const ProjectFolder other = project_folder_of(directory);
    if (other.path.empty() || other.path == own.path) return nullptr;
    if (other.has_policy) return &loader->registry_of(other.path);
    return own.has_policy ? &loader->registry_of({}) : nullptr;
  };
  return loader->load(own.has_policy ? own.path : "", {.registry_at = registry_at, .source = loader});
}

Registry require_registry(const Environment& environment, std::span<const std::string> rule_files) {
  return require_configuration(environment, rule_files).registry;
}

Configuration require_configuration(const Environment& environment, std::span<const std::string> rule_files) {
  Configuration configuration = load_configuration(environment, rule_files);
  if (!configuration.errors.empty()) throw ConfigError(configuration.errors.front());
  return configuration;
}

}  // namespace argvet
