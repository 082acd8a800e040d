#include "front/common/configuration.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <optional>
#include <system_error>

#include "base/paths.hpp"
#include "front/common/command.hpp"
#include "front/common/io.hpp"
#include "hosts/common/host.hpp"
#include "rules/project_file.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostConfigurationBytes = 16 << 20;

std::string directory_from(const char* variable, const std::string& fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr && value[0] == '/' ? normal_path("/", value) : fallback;
}

std::string current_directory() {
  char buffer[PATH_MAX];
  return getcwd(buffer, sizeof buffer) != nullptr ? buffer : directory_from("PWD", "/");
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// The search ends at the top of a git working tree. Empty if there is none.
std::string nearest_project_file(std::string_view directory) {
  for (;; directory = parent_of(directory)) {
    std::string file = normal_path(directory, ".argvet.json");
    if (exists(file)) return file;
    if (directory == "/" || exists(normal_path(directory, ".git"))) return {};
  }
}

struct Source {
  std::string file;
  std::string text;
};

/// Nothing if the file does not load. Only one that is named on the command line may be a pipe.
std::optional<Source> apply(Configuration& configuration, const std::string& file, bool named = false) {
  try {
    Source source{file, (named ? read_file : read_regular_file)(file, kMostConfigurationBytes)};
    configuration.registry.apply(source.text, file);
    configuration.files.push_back(file);
    return source;
  } catch (const std::runtime_error& error) {
    configuration.errors.emplace_back(error.what());
    return std::nullopt;
  }
}

/// `sources` are the project's file and those after it.
std::optional<Registry> as_committed(Registry registry, std::vector<Source> sources) {
  const std::unique_ptr<Workspace> workspace = real_workspace();
  Source& project = sources.front();
  std::string committed = workspace->committed_file(workspace->real_path(project.file)).value_or("");
  if (committed == project.text) return std::nullopt;
  project.text = std::move(committed);
  for (const Source& source : sources) {
    try {
      registry.apply(source.text, source.file);
    } catch (const ConfigError&) {
      // What git does not hold, or holds broken, loosens nothing.
    }
  }
  return registry;
}

}  // namespace

Environment process_environment(std::string_view cwd) {
  Environment environment;
  environment.cwd = normal_path(cwd.starts_with('/') ? "/" : current_directory(), cwd);
  environment.home = directory_from("HOME", "/nonexistent");
  environment.temp_dir = directory_from("TMPDIR", "/tmp");
  environment.config_home = directory_from("XDG_CONFIG_HOME", normal_path(environment.home, ".config"));
  environment.state_home = directory_from("XDG_STATE_HOME", normal_path(environment.home, ".local/state"));
  environment.data_home = directory_from("XDG_DATA_HOME", normal_path(environment.home, ".local/share"));
  environment.hosts = host_folders(environment);
  return environment;
}

Configuration load_configuration(const Environment& environment, std::span<const std::string> rule_files) {
  Configuration configuration;
  if (const std::string file = environment.config_home + "/argvet/config.json"; exists(file)) {
    apply(configuration, file);
  }
  const Registry before = configuration.registry;
  const std::string project_file = nearest_project_file(environment.cwd);
  std::vector<Source> sources;
  if (auto source = project_file.empty() ? std::nullopt : apply(configuration, project_file)) {
    sources.push_back(*std::move(source));
  }
  for (const std::string& file : rule_files) {
    if (auto source = apply(configuration, file, true); source && !sources.empty())
      sources.push_back(*std::move(source));
  }
  if (!sources.empty()) {
    configuration.registry.set_project_file(std::make_shared<ProjectFile>(
        project_file, configuration.registry.tripwire(before), [=] { return as_committed(before, sources); }));
  }
  return configuration;
}

Registry require_registry(const Environment& environment, std::span<const std::string> rule_files) {
  const Configuration configuration = load_configuration(environment, rule_files);
  if (!configuration.errors.empty()) throw UsageError(configuration.errors.front());
  return configuration.registry;
}

}  // namespace argvet
