#include "saves/capture/walk.hpp"

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"
#include "evidence/files/disposable.hpp"
#include "paths/paths.hpp"
#include "saves/store/contents.hpp"

namespace argvet::saves {
namespace {

bool has_output_name(std::string_view name, Walk::Ground ground, bool is_folder, bool is_root) {
  using enum Walk::Ground;
  if (ground == git_folder || (!is_folder && evidence::is_precious(name))) return false;
  if (ground == ignored && is_root) return evidence::is_output_name(name);
  if (is_folder && (ground == ignored || ground == without_git)) return evidence::is_build_output(name);
  return evidence::is_cache(name);
}

/// Tools mark the folders that they can make again.
bool is_marked_as_output(const std::string& folder) {
  return status_of(join(folder, "CACHEDIR.TAG")) || status_of(join(folder, "pyvenv.cfg"));
}

}  // namespace

bool Walk::add(const std::string& name, Ground ground, std::int64_t most_bytes) {
  const std::size_t before = entries_.size();
  most_entries_ = std::min(before + kMostInFolder, std::max(kMostInAll, before + 1));
  bytes_left_ = most_bytes;
  if (visit(name, ground, true)) return true;
  entries_.resize(before);
  entries_.push_back({Entry::Kind::left_out, name});
  return false;
}

bool Walk::visit(const std::string& name, Ground ground, bool is_root) {
  if (!is_root && passed_over_.contains(name)) return true;
  const std::string path = join(top_, name);
  const auto status = status_of(path);
  if (!status && errno != ENOENT && errno != ENOTDIR) entries_.push_back({Entry::Kind::left_out, name});
  if (!status) return true;
  const bool is_folder = S_ISDIR(status->st_mode);
  const bool is_in_tree = ground != Ground::git_folder && ground != Ground::elsewhere;
  if (is_folder && is_in_tree && status_of(join(path, ".git"))) {
    entries_.push_back({Entry::Kind::nested, name});
  } else if (is_within(path, state_folder_) || has_output_name(base_name(name), ground, is_folder, is_root) ||
             (is_folder && is_marked_as_output(path))) {
    entries_.push_back({Entry::Kind::output, name});
  } else if (S_ISREG(status->st_mode) || S_ISLNK(status->st_mode)) {
    entries_.push_back(file_entry(path, name, *status));
    bytes_left_ -= disk_bytes(status->st_size);
  } else if (is_folder) {
    if (has_passed(deadline_)) return false;
    const auto children = names_in(path);
    entries_.push_back({children ? Entry::Kind::folder : Entry::Kind::left_out, name, status->st_mode});
    if (!children) return true;
    if (entries_.size() + children->size() > most_entries_) return false;
    const auto visit_child = [&](const std::string& child) { return visit(join(name, child), ground, false); };
    return std::ranges::all_of(*children, visit_child);
  }
  return entries_.size() <= most_entries_ && bytes_left_ >= 0;
}

}  // namespace argvet::saves
