#include "front/common/configuration.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <system_error>

#include "base/paths.hpp"
#include "front/common/command.hpp"
#include "front/common/io.hpp"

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

void apply(Configuration& configuration, const std::string& file) {
  try {
    configuration.registry.apply(read_file(file, kMostConfigurationBytes), file);
    configuration.files.push_back(file);
  } catch (const std::runtime_error& error) {
    configuration.errors.emplace_back(error.what());
  }
}

}  // namespace

Environment process_environment(std::string_view cwd) {
  Environment environment;
  environment.cwd = normal_path(cwd.starts_with('/') ? "/" : current_directory(), cwd);
  environment.home = directory_from("HOME", "/nonexistent");
  environment.temp_dir = directory_from("TMPDIR", "/tmp");
  environment.config_home = directory_from("XDG_CONFIG_HOME", normal_path(environment.home, ".config"));
  environment.state_home = directory_from("XDG_STATE_HOME", normal_path(environment.home, ".local/state"));
  return environment;
}

Configuration load_configuration(const Environment& environment, std::span<const std::string> rule_files) {
  Configuration configuration;
  if (const std::string file = environment.config_home + "/argvet/config.json"; exists(file)) {
    apply(configuration, file);
  }
  if (const std::string file = nearest_project_file(environment.cwd); !file.empty()) apply(configuration, file);
  for (const std::string& file : rule_files) apply(configuration, file);
  return configuration;
}

Registry require_registry(const Environment& environment, std::span<const std::string> rule_files) {
  const Configuration configuration = load_configuration(environment, rule_files);
  if (!configuration.errors.empty()) throw UsageError(configuration.errors.front());
  return configuration.registry;
}

}  // namespace argvet
