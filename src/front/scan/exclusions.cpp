#include "front/scan/exclusions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "front/common/encoding.hpp"
#include "front/common/io.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// `**` stands for any number of components.
bool matches_components(const std::vector<std::string>& pattern, std::string_view path) {
  // reached[n]: the first n components of the pattern match the path so far.
  std::vector<bool> reached(pattern.size() + 1);
  const auto reach = [&](std::vector<bool>& set, std::size_t count) {
    for (set[count] = true; count + 1 < pattern.size() && pattern[count] == "**";) set[++count] = true;
  };
  reach(reached, 0);
  for (const std::string_view component : Split(path, '/')) {
    const std::string name(component);
    std::vector<bool> next(reached.size());
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (!reached[at] || fnmatch(pattern[at].c_str(), name.c_str(), 0) != 0) continue;
      reach(next, pattern[at] == "**" && at + 1 < pattern.size() ? at : at + 1);
      if (pattern[at] == "**") next[at] = true;
    }
    reached = std::move(next);
  }
  return reached.back();
}

std::string_view path_below(std::string_view folder, std::string_view path) {
  return path.substr(is_below(path, folder) && folder != "/" ? folder.size() + 1 : 1);
}

void add_ignore_file(const std::string& path, IgnorePatterns& patterns) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return;
  const std::string text = read_file(path);
  for (const std::string_view line : Split(without_byte_order_mark(text), '\n')) {
    patterns.add(without_carriage_return(line));
  }
}

}  // namespace

void IgnorePatterns::add(std::string_view line) {
  while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.starts_with('#')) return;
  Pattern pattern{.keeps = line.starts_with('!'), .only_folders = line.ends_with('/')};
  line.remove_prefix(pattern.keeps ? 1 : 0);
  line.remove_suffix(pattern.only_folders ? 1 : 0);
  if (line.empty()) return;
  if (!contains(line, '/')) pattern.components.emplace_back("**");
  for (const std::string_view component : Split(line, '/')) {
    if (!component.empty()) pattern.components.emplace_back(component);
  }
  patterns_.push_back(std::move(pattern));
}

IgnorePatterns::Ruling IgnorePatterns::ruling_on(std::string_view relative_path, bool is_folder) const {
  const auto last = std::find_if(patterns_.rbegin(), patterns_.rend(), [&](const Pattern& pattern) {
    return (is_folder || !pattern.only_folders) && matches_components(pattern.components, relative_path);
  });
  return last == patterns_.rend() ? Ruling::none : last->keeps ? Ruling::kept : Ruling::ignored;
}

Exclusions::Exclusions(std::string directory, const std::vector<std::string>& patterns)
    : directory_(std::move(directory)) {
  for (const std::string_view pattern : patterns) {
    // A shell completes to `./vendor/`, or to an absolute path.
    const std::size_t start = pattern.starts_with("./") ? 1 : is_below(pattern, directory_) ? directory_.size() : 0;
    excluded_.add(pattern.substr(start));
  }
}

bool Exclusions::excludes(std::string_view path, bool is_folder) const {
  for (; !is_within(directory_, path); path = parent_of(path), is_folder = true) {
    if (excluded_.ruling_on(path_below(directory_, path), is_folder) == IgnorePatterns::Ruling::ignored) return true;
  }
  return false;
}

bool Exclusions::git_ignores(std::string_view path, bool is_folder, std::string_view root) {
  for (std::string_view above = parent_of(path);; above = parent_of(above)) {
    const Folder& folder = folder_at(above);
    const IgnorePatterns::Ruling ruling = folder.patterns.ruling_on(path_below(above, path), is_folder);
    if (ruling != IgnorePatterns::Ruling::none) return ruling == IgnorePatterns::Ruling::ignored;
    if (folder.is_repository || above == "/" || (above == root && !folder.is_in_repository)) return false;
  }
}

const Exclusions::Folder& Exclusions::folder_at(std::string_view path) {
  if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
  Folder folder;
  std::error_code ignored;
  folder.is_repository = std::filesystem::exists(normal_path(path, ".git"), ignored);
  folder.is_in_repository = folder.is_repository || (path != "/" && folder_at(parent_of(path)).is_in_repository);
  if (folder.is_repository) add_ignore_file(normal_path(path, ".git/info/exclude"), folder.patterns);
  add_ignore_file(normal_path(path, ".gitignore"), folder.patterns);
  return folders_.emplace(path, std::move(folder)).first->second;
}

}  // namespace argvet
