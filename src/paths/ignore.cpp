#include "paths/ignore.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {

void IgnorePatterns::add(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.starts_with('#')) return;
  Pattern pattern{.only_folders = line.ends_with('/')};
  pattern.ruling = line.starts_with('!')               ? Ruling::kept
                   : line.find_first_of("*?[") == npos ? Ruling::named
                                                       : Ruling::ignored;
  line.remove_prefix(line.starts_with('!') ? 1 : 0);
  line.remove_suffix(pattern.only_folders ? 1 : 0);
  if (line.empty()) return;
  pattern.at_any_depth = !contains(line, '/');
  // A final `**` stands for what is in a folder, and not for the folder.
  pattern.glob = concat({line.substr(line.starts_with('/') ? 1 : 0), line.ends_with("/**") ? "/*" : ""});
  patterns_.push_back(std::move(pattern));
}

IgnorePatterns::Ruling IgnorePatterns::ruling_on(std::string_view relative_path, bool is_folder) const {
  const std::string_view name = base_name(relative_path);
  const auto last = std::find_if(patterns_.rbegin(), patterns_.rend(), [&](const Pattern& pattern) {
    if (pattern.only_folders && !is_folder) return false;
    if (pattern.at_any_depth) return glob_matches(pattern.glob, name);
    return glob_matches_path(pattern.glob, relative_path, {.any_depth = true, .hidden_files = true});
  });
  return last == patterns_.rend() ? Ruling::none : last->ruling;
}

bool IgnorePatterns::cover(std::string_view relative_path, bool is_folder) const {
  for (; !relative_path.empty() && !is_one_of(relative_path, ".|/"); relative_path = parent_of(relative_path)) {
    if (ruling_on(relative_path, std::exchange(is_folder, true)) >= Ruling::ignored) return true;
  }
  return false;
}

IgnorePatterns::Ruling IgnoreFiles::ruling_on(std::string_view path, bool is_folder, std::string_view root) {
  for (std::string_view above = parent_of(path);; above = parent_of(above)) {
    const Folder& folder = folder_at(above);
    const IgnorePatterns::Ruling ruling = folder.patterns.ruling_on(relative_to(above, path), is_folder);
    const bool is_last = folder.is_repository || above == "/" || (above == root && !folder.is_in_repository);
    if (ruling != IgnorePatterns::Ruling::none || is_last) return ruling;
  }
}

const IgnoreFiles::Folder& IgnoreFiles::folder_at(std::string_view path) {
  constexpr std::size_t kMostBytes = 1 << 20;
  if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
  Folder folder;
  folder.is_repository = workspace_.entry_at(join(path, ".git")) != Workspace::Entry::missing;
  folder.is_in_repository = folder.is_repository || (path != "/" && folder_at(parent_of(path)).is_in_repository);
  for (const std::string_view name : Split(folder.is_repository ? ".git/info/exclude|.gitignore" : ".gitignore", '|')) {
    std::string text = workspace_.read_file(join(path, name), kMostBytes).value_or("");
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    for (const std::string_view line : Split(text, '\n')) folder.patterns.add(line);
  }
  return folders_.emplace(path, std::move(folder)).first->second;
}

}  // namespace argvet
