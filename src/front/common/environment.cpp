#include "front/common/environment.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "hosts/common/host.hpp"
#include "paths/paths.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

std::string directory_from(const char* variable, const std::string& fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr && value[0] == '/' ? normal_path("/", value) : fallback;
}

std::string current_directory() {
  char buffer[PATH_MAX];
  return getcwd(buffer, sizeof buffer) != nullptr ? buffer : directory_from("PWD", "/");
}

}  // namespace

Environment process_environment(std::string_view cwd) {
  Environment environment;
  environment.cwd = normal_path(cwd.starts_with('/') ? "/" : current_directory(), cwd);
  environment.home = directory_from("HOME", "/nonexistent");
  environment.temp_dir = directory_from("TMPDIR", "/tmp");
  environment.config_home = directory_from("XDG_CONFIG_HOME", normal_path(environment.home, ".config"));
  environment.state_home = directory_from("XDG_STATE_HOME", normal_path(environment.home, ".local/state"));
  if (const char* file = std::getenv("KUBECONFIG")) environment.kubeconfig = file;
  environment.data_home = directory_from("XDG_DATA_HOME", normal_path(environment.home, ".local/share"));
  environment.hosts = host_folders(environment);
  return environment;
}

std::string project_root(const Environment& environment) {
  return real_workspace()->working_tree_of(environment.cwd).value_or(environment.cwd);
}

}  // namespace argvet
