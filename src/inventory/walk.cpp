#include "inventory/walk.hpp"

#include <algorithm>
#include <deque>

#include "paths/classes.hpp"
#include "paths/paths.hpp"

namespace argvet::inventory {
namespace {

using Entry = Workspace::Entry;
using Skip = Item::Skip;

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

bool Walk::is_tools_folder(const std::string& folder) {
  ground_ = Ground::untracked;
  return is_tool_state(base_name(folder)) || is_cache(base_name(folder)) || is_marked_as_cache(folder);
}

Skip Walk::skip_of(const Item& item) {
  const std::string_view name = base_name(item.path);
  if (item.status.entry == Entry::other && item.status.mode == 0) return Skip::unreadable;
  if (is_within(item.path, own_state_)) return Skip::own_state;
  if (is_tool_state(name)) return Skip::tool_state;
  if (item.status.entry != Entry::directory) return is_cache(name) && !is_precious(name) ? Skip::cache : Skip::none;
  if (workspace_.own_entry_at(item.path + "/.git") != Entry::missing) return Skip::nested_repository;
  return is_cache(name) || is_marked_as_cache(item.path) ? Skip::cache : Skip::none;
}

/// `folder` is the item around it, or null at a root.
Item Walk::item_at(const std::string& path, const Item* folder) {
  const bool is_ignored = ground_ == Ground::ignored;
  const std::string_view name = base_name(path);
  Item item{.path = path,
            .state = is_ignored ? Item::State::ignored : Item::State::untracked,
            .status = workspace_.status_of(path)};
  const bool is_folder = item.status.entry == Entry::directory;
  const bool is_in_closed = folder != nullptr && (folder->skip == Skip::cache || folder->skip == Skip::tool_state);
  item.skip = is_in_closed ? folder->skip : skip_of(item);
  // An ignore rule such as `build/*` leaves the telling name to the folder above.
  const bool inherits =
      folder != nullptr ? folder->looks_generated : is_ignored && is_kept_output_folder(base_name(parent_of(path)));
  const bool has_output_name = is_ignored                               ? is_output_name(name)
                               : ground_ == Ground::project_without_git ? is_build_output(name)
                                                                        : is_litter(name);
  item.looks_generated = inherits || item.skip == Skip::cache || has_output_name ||
                         (is_folder && (is_ignored || is_output_name(name)) && holds_one_of(path, build_markers()));
  return item;
}

void Walk::add(const std::string& path, Ground ground) {
  ground_ = ground;
  add_whole(item_at(path, nullptr));
}

void Walk::add_part(const std::string& root, Ground ground, const std::string& path) {
  ground_ = ground;
  Item item = item_at(root, nullptr);
  while (item.path.size() < path.size()) {
    const std::string next = path.substr(0, path.find('/', item.path.size() + 1));
    if (passed_over_.contains(next)) return;
    item = item_at(next, &item);
  }
  add_whole(std::move(item));
}

void Walk::add_whole(Item item) {
  const std::size_t before = items_.size();
  const std::int64_t bytes_before = bytes_;
  const bool is_output = item.looks_generated && !(item.is_folder() && holds_one_of(item.path, upload_folders()));
  const std::size_t most_items =
      std::min(before + (is_output ? kMostGenerated : kMostInFolder), std::max(kMostInAll, before + 1));
  if (visit(item, {most_items, is_output && item.is_folder() ? bytes_ + kMostGeneratedBytes : INT64_MAX})) return;
  items_.resize(before);
  bytes_ = bytes_before;
  item.skip = deadline_ && has_passed(*deadline_) ? Skip::out_of_time
              : is_output                         ? Skip::build_output
                                                  : Skip::too_large;
  items_.push_back(item);
  add_precious_files(item);
}

/// Returns whether it stayed within the limits.
bool Walk::visit(const Item& item, Room room) {
  if (item.status.entry == Entry::missing || (item.status.entry == Entry::other && item.skip == Skip::none))
    return true;
  items_.push_back(item);
  if (item.is_file()) bytes_ += item.status.size;
  if (!item.is_folder()) return items_.size() <= room.items && bytes_ <= room.bytes;
  if (deadline_ && has_passed(*deadline_)) return false;
  const auto children = workspace_.children_of(item.path);
  if (!children || std::ranges::any_of(*children, is_data_folder_marker, &Workspace::Child::name)) {
    items_.back().skip = children ? Skip::data_folder : Skip::unreadable;
    return true;
  }
  return items_.size() + children->size() <= room.items &&
         std::ranges::all_of(*children, [&](const Workspace::Child& child) {
           const std::string path = join(item.path, child.name);
           if (passed_over_.contains(path)) return true;
           Item inner = item_at(path, &item);
           if (item.looks_generated || !inner.looks_generated || !inner.is_folder()) return visit(inner, room);
           // Build output has limits of its own, so that it does not crowd out the work around it.
           add_whole(std::move(inner));
           return items_.size() <= room.items;
         });
}

/// The search goes by names alone, from the top down, and ends after `kMostInFolder` of them.
void Walk::add_precious_files(const Item& folder) {
  std::size_t seen = 0;
  for (std::deque<std::string> waiting{folder.path}; !waiting.empty(); waiting.pop_front()) {
    if (seen > kMostInFolder || (deadline_ && has_passed(*deadline_))) return;
    const auto children = workspace_.children_of(waiting.front()).value_or(std::vector<Workspace::Child>());
    if (std::ranges::any_of(children, is_data_folder_marker, &Workspace::Child::name)) {
      if (waiting.front() != folder.path) items_.push_back(item_at(waiting.front(), &folder));
      items_.back().skip = Skip::data_folder;
      continue;
    }
    seen += children.size();
    for (const auto& [name, entry] : children) {
      if (entry == Entry::directory && name != ".git" && !is_cache(name))
        waiting.push_back(join(waiting.front(), name));
      if (entry == Entry::file && is_precious(name)) items_.push_back(item_at(join(waiting.front(), name), &folder));
    }
  }
}

}  // namespace argvet::inventory
