#include "front/install/hook_file.hpp"

#include <unistd.h>

#include "base/process.hpp"
#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "paths/paths.hpp"

namespace argvet {

std::vector<const Host*> installable_hosts() {
  std::vector<const Host*> hosts;
  for (const Host* host : all_hosts()) {
    if (host->is_installable()) hosts.push_back(host);
  }
  return hosts;
}

bool is_present(const Host& host, const Environment& environment) {
  const auto is_on_path = [](std::string_view program) { return find_on_path(std::string(program)).has_value(); };
  return std::ranges::any_of(Split(host.programs, '|'), is_on_path) ||
         access(host.user_folder(environment).c_str(), F_OK) == 0;
}

HookFile user_hook_file(const Host& host, const Environment& environment) {
  return {&host, normal_path(host.user_folder(environment), host.registration.file)};
}

std::vector<HookFile> project_hook_files(const Host& host, const Environment& environment) {
  std::vector<HookFile> files;
  for (const std::string_view name : Split(host.registration.project_files, '|')) {
    files.push_back({&host, normal_path(project_root(environment), name), true});
  }
  return files;
}

}  // namespace argvet
