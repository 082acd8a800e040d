#include "front/install/kept_program.hpp"

#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <climits>
#include <cstdlib>
#include <filesystem>

#include "base/process.hpp"
#include "base/text.hpp"
#include "front/common/command.hpp"
#include "hosts/common/marketplace.hpp"
#include "paths/paths.hpp"
#include "workspace/files.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

std::string running_program() {
  char path[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
  std::uint32_t size = sizeof path;
  _NSGetExecutablePath(path, &size);
#endif
  char real[PATH_MAX];
  if (realpath(path, real) == nullptr) throw UsageError("cannot find this program's own path");
  return real;
}

}  // namespace

std::string own_path() {
  std::string program = running_program();
  const std::optional<std::string> listed = find_on_path("argvet");
  return listed && real_workspace()->real_path(*listed) == program ? *listed : program;
}

bool runs_from_package() {
  return contains(running_program(), "/node_modules/") || std::getenv(kPluginVariable) != nullptr;
}

std::string kept_program(const Environment& environment) { return normal_path(environment.data_home, kKeptProgram); }

bool kept_program_differs(const Environment& environment) {
  const std::string kept = kept_program(environment);
  if (access(kept.c_str(), X_OK) != 0 || real_workspace()->real_path(kept) == running_program()) return false;
  return read_regular_file(kept) != read_regular_file(running_program());
}

void keep_program(const Environment& environment) {
  const std::string kept = kept_program(environment);
  make_folders(std::string(parent_of(kept)), 0755);
  remove_abandoned_drafts(kept);
  if (running_program() == real_workspace()->real_path(kept) && !std::filesystem::is_symlink(kept)) return;
  if (!runs_from_package()) {
    if (own_path() != kept) replace_with_link(kept, own_path());
    return;
  }
  // Writing through a link would replace the program that it leads to.
  if (std::filesystem::is_symlink(kept) || access(kept.c_str(), X_OK) != 0) std::filesystem::remove(kept);
  if (!std::filesystem::exists(kept) || kept_program_differs(environment)) {
    replace_file(kept, read_regular_file(running_program()), 0755);
  }
}

bool remove_kept_program(const Environment& environment) {
  const std::string kept = kept_program(environment);
  if (unlink(kept.c_str()) != 0) return false;
  const std::string folder(parent_of(kept));
  if (rmdir(folder.c_str()) == 0) rmdir(std::string(parent_of(folder)).c_str());
  return true;
}

}  // namespace argvet
