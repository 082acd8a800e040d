#include "base/workspace.hpp"

#include "base/text.hpp"
#include "paths/paths.hpp"

namespace argvet {

std::optional<std::string> Workspace::git_text(std::string_view directory, const std::vector<std::string>& arguments) {
  std::optional<GitOutput> output = git(directory, arguments);
  if (!output || output->status != 0) return std::nullopt;
  return std::move(output->text);
}

std::optional<std::string> Workspace::committed_file(std::string_view path) {
  return git_text(parent_of(path), {"cat-file", "blob", concat({"HEAD:./", base_name(path)})});
}

}  // namespace argvet
