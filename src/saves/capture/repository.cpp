#include "saves/capture/repository.hpp"

#include <climits>
#include <cstdlib>

#include "workspace/real_workspace.hpp"

namespace argvet::saves {

std::string resolved(std::string_view path) {
  char real[PATH_MAX];
  // realpath asks about each folder on the way before it finds that the last is missing.
  if (const std::string whole(path); status_of(whole) && realpath(whole.c_str(), real) != nullptr) return real;
  const std::string_view parent = parent_of(path);
  return parent.size() < path.size() ? normal_path(resolved(parent), base_name(path)) : std::string(path);
}

std::vector<std::string> git_folders_of(const std::string& top) { return git::folders_of(*real_workspace(), top); }

std::optional<std::string> blob_if_any(const git::Repository& repository, const std::string& object,
                                       std::size_t most_bytes) {
  return git::attempt([&] { return repository.blob(object, most_bytes); }).value_or(std::nullopt);
}

}  // namespace argvet::saves
