#include "inventory/walk.hpp"

#include <algorithm>

#include "paths/classes.hpp"
#include "paths/paths.hpp"

namespace argvet::inventory {
namespace {

using Entry = Workspace::Entry;
using Skip = Item::Skip;

constexpr std::int64_t kBlockBytes = 4096;

}  // namespace

bool Walk::holds_one_of(const std::string& folder, std::span<const std::string_view> names) {
  return std::ranges::any_of(
      names, [&](std::string_view name) { return workspace_.own_entry_at(join(folder, name)) != Entry::missing; });
}

bool Walk::is_marked_as_cache(const std::string& folder) {
  if (!holds_one_of(folder, cache_markers())) return false;
  if (ground_ == Ground::ignored || is_output_name(base_name(folder))) return true;
  // Those who make an environment in their source folder have its marker beside their sources.
  const auto children = workspace_.children_of(folder);
  return children && std::ranges::all_of(*children, belongs_in_marked_folder, &Workspace::Child::name);
}

Skip Walk::skip_of(const Item& item, bool is_root) {
  const std::string_view name = base_name(item.path);
  if (item.status.entry == Entry::other && item.status.mode == 0) return Skip::unreadable;
  if (is_within(item.path, own_state_)) return Skip::own_state;
  if (ground_ == Ground::git_folder) return Skip::none;
  if (item.status.entry != Entry::directory) return is_cache(name) && !is_precious(name) ? Skip::cache : Skip::none;
  if (ground_ != Ground::outside_any_tree && workspace_.own_entry_at(item.path + "/.git") != Entry::missing)
    return Skip::nested_repository;
  if (is_cache(name) || is_marked_as_cache(item.path)) return Skip::cache;
  const bool is_ignored = ground_ == Ground::ignored;
  if (is_ignored && is_root) return is_output_name(name) ? Skip::build_output : Skip::none;
  return (is_ignored || ground_ == Ground::project_without_git) && is_build_output(name) ? Skip::build_output
                                                                                         : Skip::none;
}

/// `folder` is the item around it, or null at a root.
Item Walk::item_at(const std::string& path, const Item* folder) {
  const bool is_ignored = ground_ == Ground::ignored;
  const std::string_view name = base_name(path);
  Item item{.path = path,
            .state = is_ignored ? Item::State::ignored : Item::State::untracked,
            .status = workspace_.status_of(path)};
  const bool is_folder = item.status.entry == Entry::directory;
  item.skip = skip_of(item, folder == nullptr);
  // A single file that is asked for is listed even within build output.
  if (folder != nullptr && (folder->skip == Skip::cache || (folder->skip == Skip::build_output && is_folder)))
    item.skip = folder->skip;
  // An ignore rule such as `build/*` leaves the telling name to the folder above.
  const bool inherits =
      folder != nullptr ? folder->looks_generated : is_ignored && is_kept_output_folder(base_name(parent_of(path)));
  item.looks_generated = inherits || item.skip == Skip::cache ||
                         (is_ignored ? is_output_name(name) : is_litter(name)) ||
                         (is_folder && (is_ignored || is_output_name(name)) && holds_one_of(path, build_markers()));
  return item;
}

void Walk::add(const std::string& path, Ground ground, std::int64_t most_bytes) {
  ground_ = ground;
  add_whole(item_at(path, nullptr), most_bytes);
}

void Walk::add_part(const std::string& root, Ground ground, const std::string& path) {
  ground_ = ground;
  Item item = item_at(root, nullptr);
  while (item.path.size() < path.size()) {
    const std::string next = path.substr(0, path.find('/', item.path.size() + 1));
    if (passed_over_.contains(next)) return;
    item = item_at(next, &item);
  }
  add_whole(std::move(item), INT64_MAX);
}

void Walk::add_whole(Item item, std::int64_t most_bytes) {
  const std::size_t before = items_.size();
  most_items_ = std::min(before + kMostInFolder, std::max(kMostInAll, before + 1));
  bytes_left_ = most_bytes;
  if (visit(item)) return;
  items_.resize(before);
  item.skip = deadline_ && has_passed(*deadline_) ? Skip::out_of_time : Skip::too_large;
  items_.push_back(std::move(item));
}

/// Returns whether it stayed within the limits.
bool Walk::visit(const Item& item) {
  if (item.status.entry == Entry::missing || (item.status.entry == Entry::other && item.skip == Skip::none))
    return true;
  items_.push_back(item);
  if (item.is_file()) bytes_left_ -= (item.status.size / kBlockBytes + 1) * kBlockBytes;
  if (!item.is_folder()) return items_.size() <= most_items_ && bytes_left_ >= 0;
  if (deadline_ && has_passed(*deadline_)) return false;
  const auto children = workspace_.children_of(item.path);
  if (!children) {
    items_.back().skip = Skip::unreadable;
    return true;
  }
  return items_.size() + children->size() <= most_items_ &&
         std::ranges::all_of(*children, [&](const Workspace::Child& child) {
           const std::string path = join(item.path, child.name);
           return passed_over_.contains(path) || visit(item_at(path, &item));
         });
}

}  // namespace argvet::inventory
