#include "paths/paths.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet {
namespace {

std::string_view without_trailing_slashes(std::string_view path) {
  while (path.size() > 1 && path.back() == '/') path.remove_suffix(1);
  return path;
}

void descend(std::string& normal, std::string_view path) {
  for (const std::string_view name : Split(path, '/')) {
    if (name == "..") {
      normal.resize(normal.empty() ? 0 : normal.rfind('/'));
    } else if (!name.empty() && name != ".") {
      normal += '/';
      normal += name;
    }
  }
}

}  // namespace

bool is_normal_path(std::string_view path) {
  if (!path.starts_with('/')) return false;
  for (std::size_t slash = 0; slash != npos; slash = path.find('/', slash + 1)) {
    const std::string_view rest = path.substr(slash + 1);
    const std::size_t dots = rest.starts_with("..") ? 2 : rest.starts_with('.') ? 1 : 0;
    if (dots == rest.size() || rest[dots] == '/') return path.size() == 1;
  }
  return true;
}

std::string normal_path(std::string_view directory, std::string_view path) {
  std::string normal;
  normal.reserve(directory.size() + path.size() + 2);
  if (!path.starts_with('/')) descend(normal, directory);
  descend(normal, path);
  if (normal.empty()) normal += '/';
  return normal;
}

std::string join(std::string_view folder, std::string_view name) {
  return concat({folder, folder.empty() || name.empty() || folder == "/" ? "" : "/", name});
}

std::string_view relative_to(std::string_view folder, std::string_view path) {
  return path.substr(std::min(path.size(), folder == "/" ? 1 : folder.size() + 1));
}

std::string_view base_name(std::string_view path) {
  path = without_trailing_slashes(path);
  return path == "/" ? path : path.substr(path.rfind('/') + 1);
}

std::string_view parent_of(std::string_view path) {
  path = without_trailing_slashes(path);
  const std::size_t slash = path.rfind('/');
  return slash == npos ? "." : without_trailing_slashes(path.substr(0, slash + 1));
}

std::vector<std::string_view> path_and_parents(std::string_view path) {
  std::vector<std::string_view> paths{path};
  while (parent_of(paths.back()) != paths.back()) paths.push_back(parent_of(paths.back()));
  return paths;
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.empty() || !path.starts_with(folder)) return false;
  return path.size() == folder.size() || folder == "/" || path[folder.size()] == '/';
}

}  // namespace argvet
