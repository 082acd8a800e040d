#include "saves/capture/capture.hpp"

#include <algorithm>
#include <system_error>
#include <tuple>

#include "paths/classes.hpp"
#include "paths/paths.hpp"
#include "saves/capture/listing.hpp"
#include "saves/capture/repository.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

/// A tree that took too long this often in a row is left alone for a while.
constexpr std::int64_t kMostTimeouts = 2;
constexpr Time kRestAfterTimeouts = 900 * kSecond;

/// git's own folder is copied whole up to this size even if the call is not known to destroy it. A nested repository
/// gets more, since it goes with the folder around it.
constexpr std::int64_t kSmallGitFolderBytes = 4 << 20;
constexpr std::int64_t kNestedGitFolderBytes = 32 << 20;

constexpr std::size_t kMostRecordedTargets = 100;

}  // namespace

struct Capture::Copy {
  /// From the most needed to the least.
  enum class Rank { target, tracked, untracked, git_folder };

  Rank rank;
  CapturedArea* owner;
  Entry* entry;
};

Capture::Capture(Store& store, const Places& places, const SaveLimits& limits, Deadline began,
                 inventory::Inventory* shared)
    : store_(store),
      places_(places),
      own_workspace_(real_workspace()),
      own_inventory_(*own_workspace_, places.state_folder()),
      inventory_(shared != nullptr ? *shared : own_inventory_),
      limits_(limits),
      began_(time_now()),
      moment_(file_time_now()),
      listing_deadline_(began + std::chrono::microseconds(limits.save_ms * 700)),
      deadline_(began + std::chrono::microseconds(limits.save_ms * 900)) {}

const CapturedArea* Capture::find(Area::Kind kind, std::string_view top) const {
  const auto found = std::ranges::find_if(
      areas_, [&](const CapturedArea& each) { return each.area.kind == kind && each.area.top == top; });
  return found == areas_.end() ? nullptr : &*found;
}

CapturedArea Capture::open(Area::Kind kind, const std::string& top) {
  CapturedArea captured{store_.index().area(kind, top)};
  if (captured.area.version != 0) captured.last = store_.index().snapshot(captured.area, captured.area.version);
  return captured;
}

void Capture::list(const std::vector<std::string>& tops, std::vector<Footprint::Target> targets) {
  targets_ = std::move(targets);
  std::ranges::stable_sort(targets_, {}, &Footprint::Target::path);
  for (std::deque<std::string> waiting(tops.begin(), tops.end()); !waiting.empty(); waiting.pop_front()) {
    if (find(Area::Kind::tree, waiting.front()) == nullptr) list_tree_at(waiting.front(), waiting);
  }
  list_git_folders();
  list_elsewhere();
}

Fingerprint Capture::fingerprint_of(const std::string& top, const Snapshot& last) {
  // Walking must leave git most of the time.
  const Deadline now = std::chrono::steady_clock::now();
  const Deadline deadline = now + (listing_deadline_ - now) * 2 / 5;
  Fingerprint fingerprint = fingerprint_of_tree(top, last, moment_, deadline);
  for (const std::string& folder : git_folders_of(top)) {
    git_fingerprints_[folder] = fingerprint_of_git_folder(folder, moment_, deadline);
    fingerprint = combined(fingerprint, git_fingerprints_[folder]);
  }
  return fingerprint;
}

void Capture::list_tree_at(const std::string& top, std::deque<std::string>& waiting) {
  if (has_passed(listing_deadline_)) return;
  CapturedArea tree = open(Area::Kind::tree, top);
  Area& area = tree.area;
  if (area.timeouts >= kMostTimeouts && std::abs(began_ - area.last_timeout) < kRestAfterTimeouts) return;

  Fingerprint fingerprint = area.version == 0 ? Fingerprint() : fingerprint_of(top, tree.last);
  if (fingerprint.matches(area.fingerprint)) {
    tree.now = tree.last;
  } else if (std::optional<Snapshot> listed = list_tree(inventory_, top, listing_deadline_)) {
    tree.now = *std::move(listed);
    if (area.version == 0 || !passes_over_the_same(tree.last, tree.now)) fingerprint = fingerprint_of(top, tree.now);
    // git may work again next time.
    const bool git_failed = tree.now.head() == nullptr && !tree.now.all(Entry::Kind::git_folder).empty();
    area.fingerprint = git_failed ? 0 : fingerprint.to_keep();
  } else {
    // Only the first tree had all the time to itself.
    if (areas_.empty()) timed_out_.push_back(area);
    return;
  }
  area.timeouts = 0;
  for (const Entry& nested : tree.now.all(Entry::Kind::nested)) waiting.push_back(join(top, nested.name));
  areas_.push_back(std::move(tree));
}

void Capture::list_git_folders() {
  for (std::size_t i = 0, trees = areas_.size(); i < trees; ++i) {
    const bool is_nested = is_below(areas_[i].area.top, areas_.front().area.top);
    for (const Entry& entry : areas_[i].now.all(Entry::Kind::git_folder)) {
      const std::string& folder = entry.name;
      if (find(Area::Kind::git_folder, folder) != nullptr) continue;
      const bool is_at_stake = std::ranges::any_of(targets_, [&](const Footprint::Target& target) {
        return is_within(target.path, folder) || is_within(folder, target.path);
      });
      const Fingerprint fingerprint = git_fingerprints_[folder];
      if (Area area = store_.index().area(Area::Kind::git_folder, folder);
          !is_at_stake && fingerprint.matches(area.fingerprint)) {
        areas_.push_back({.area = std::move(area), .is_unread = true});
        continue;
      }
      const std::int64_t unasked = is_nested ? kNestedGitFolderBytes : kSmallGitFolderBytes;
      CapturedArea captured = open(Area::Kind::git_folder, folder);
      captured.now = list_git_folder(
          inventory_, folder, is_at_stake ? static_cast<std::int64_t>(limits_.save_bytes) : unasked, listing_deadline_);
      captured.area.fingerprint = has_passed(listing_deadline_) ? 0 : fingerprint.to_keep();
      areas_.push_back(std::move(captured));
    }
  }
}

/// Whether the innermost area around `path` has looked at it.
bool Capture::is_listed(const std::string& path) const {
  return std::ranges::any_of(areas_, [&](const CapturedArea& each) {
    if (!is_within(path, each.area.top)) return false;
    const std::string_view name = relative_to(each.area.top, path);
    if (each.now.covers(Entry::Kind::left_out, name) || each.now.covers(Entry::Kind::nested, name)) return false;
    if (!each.now.covers(Entry::Kind::output, name)) return true;
    // A single file that the call names may be no build output after all.
    const auto status = status_of(path);
    return !status || S_ISDIR(status->st_mode) || is_build_output(name);
  });
}

void Capture::list_elsewhere() {
  std::vector<inventory::Item> items;
  inventory::Walk walk = inventory_.walk(items, deadline_);
  for (const Footprint::Target& target : targets_) {
    if (is_listed(target.path) || !places_.is_worth_saving(target.path)) continue;
    walk.add(target.path, inventory::Walk::Ground::outside_any_tree);
  }
  if (items.empty()) return;
  areas_.push_back(open(Area::Kind::elsewhere, "/"));
  areas_.back().now = Snapshot(entries_of("/", items));
}

bool Capture::is_target(std::string_view path) const {
  const auto precedes = [&](const Footprint::Target& target) { return target.path < path; };
  for (; !targets_.empty() && path.size() > 1; path = parent_of(path)) {
    const auto found = std::partition_point(targets_.begin(), targets_.end(), precedes);
    if (found != targets_.end() && found->path == path) return true;
  }
  return false;
}

std::vector<Capture::Copy> Capture::copies_in_order() {
  std::vector<Copy> copies;
  for (CapturedArea& captured : areas_) {
    for (Entry& entry : captured.now.entries()) {
      if (!entry.is_regular()) continue;
      Copy::Rank rank = entry.object.empty() ? Copy::Rank::untracked : Copy::Rank::tracked;
      if (is_target(join(captured.area.top, entry.name))) rank = Copy::Rank::target;
      if (captured.area.kind == Area::Kind::git_folder) rank = Copy::Rank::git_folder;
      copies.push_back({rank, &captured, &entry});
    }
  }
  std::ranges::stable_sort(copies, {}, [](const Copy& copy) { return std::pair(copy.rank, copy.entry->size); });
  return copies;
}

/// Returns whether it could try.
bool Capture::store_file(const std::string& path, Entry& entry) {
  if (has_passed(deadline_)) return false;
  try {
    store_.contents().copy(path, entry, static_cast<std::int64_t>(limits_.file_bytes));
    return true;
  } catch (const std::system_error& error) {
    problem_ = error.what();
    return false;
  }
}

void Capture::copy() {
  // Copies from earlier saves count too, or a large folder would fill the store a piece at a time.
  auto bytes_left = static_cast<std::int64_t>(limits_.save_bytes);
  auto room_left = static_cast<std::int64_t>(limits_.total_bytes - limits_.total_bytes / 4);
  for (const auto& [rank, owner, entry] : copies_in_order()) {
    const Entry* old = owner->last.find(Entry::Kind::file, entry->name);
    const bool is_held = old != nullptr && old->stamp != 0 && old->stamp == entry->stamp && store_.contents().has(*old);
    entry->content = is_held ? old->content : "";
    if (!is_held) {
      if (entry->size > std::min(static_cast<std::int64_t>(limits_.file_bytes), bytes_left)) continue;
      if (disk_bytes(entry->size) > room_left) continue;
      // A tree's files are tried again in any case.
      if (!store_file(join(owner->area.top, entry->name), *entry) && rank == Copy::Rank::git_folder) {
        owner->area.fingerprint = 0;
      }
    }
    bytes_left -= entry->size;
    room_left -= disk_bytes(entry->size);
  }
  for (CapturedArea& captured : areas_) copy_staged(captured);
}

/// git prunes a staged version once nothing points to it.
void Capture::copy_staged(CapturedArea& tree) {
  for (Entry& entry : tree.now.entries()) {
    if (entry.kind != Entry::Kind::staged || entry.object.empty()) continue;
    const Entry* source = tree.last.find(Entry::Kind::staged, entry.name);
    if (source == nullptr || source->object != entry.object || !store_.contents().has(*source)) {
      source = entry.text == "=" ? tree.now.find(Entry::Kind::file, entry.name) : nullptr;
    }
    Entry fetched;
    const bool has_room = store_.contents().added_bytes() < static_cast<std::int64_t>(limits_.save_bytes);
    const auto bytes = source == nullptr && has_room && problem_.empty()
                           ? blob_if_any({tree.area.top, deadline_}, entry.object, limits_.file_bytes)
                           : std::nullopt;
    if (bytes) {
      try {
        store_.contents().keep(*bytes, fetched);
      } catch (const std::system_error& error) {
        problem_ = error.what();
      }
    }
    entry.content = (source != nullptr ? *source : fetched).content;
    entry.size = (source != nullptr ? *source : fetched).size;
  }
}

void Capture::record(Save& save, std::string_view conversation) {
  if (areas_.empty() && timed_out_.empty()) return;
  Index& index = store_.index();
  Database::Transaction transaction(index.database());
  save.time = time_now();
  for (const Area& slow : timed_out_) {
    Area area = index.area(slow.kind, slow.top);
    // Hooks that run at once slow each other down, and count as one.
    if (area.last_timeout < began_) ++area.timeouts;
    area.last_timeout = save.time;
    index.put(area, save.time);
  }
  for (CapturedArea& captured : areas_) {
    Area& area = captured.area;
    if (!captured.is_unread) {
      // Another hook may have saved it meanwhile.
      const Area stored = index.area(area.kind, area.top);
      if (stored.version != area.version) captured.last = index.snapshot(stored, stored.version);
      std::tie(area.id, area.version) = std::pair(stored.id, stored.version);
      if (area.id == 0) index.put(area, save.time);
      index.advance(area, captured.last, captured.now, save.time);
      index.put(area, save.time);
    }
    if (area.kind == Area::Kind::tree && !conversation.empty()) index.add_baseline(conversation, area, save.time);
    save.parts.push_back({area, area.version});
  }
  save.is_exact = save.is_exact && targets_.size() <= kMostRecordedTargets;
  for (const Footprint::Target& target : targets_) {
    const bool matters = save.is_exact || target.harm != Footprint::Target::Harm::remove;
    if (matters && save.targets.size() < kMostRecordedTargets) save.targets.push_back(target);
  }
  if (!save.parts.empty()) index.add(save);
  const std::int64_t added = store_.contents().added_bytes();
  if (added != 0) index.database().run("UPDATE store SET bytes = bytes + ?", added);
  transaction.commit();
  store_.contents().finish();
}

bool Capture::holds(const std::string& path) const {
  const auto status = status_of(path);
  if (!status) return true;
  for (const CapturedArea& each : areas_) {
    if (!is_within(path, each.area.top)) continue;
    const Entry* entry = each.now.find(Entry::Kind::file, relative_to(each.area.top, path));
    if (entry != nullptr && (entry->is_link() || store_.contents().has(*entry))) {
      return entry->changed == changed_at(*status);
    }
  }
  // What no area has as a file is committed, unless nobody looked.
  return is_listed(path) && std::ranges::none_of(areas_, [&](const CapturedArea& each) {
           const std::string_view name = relative_to(each.area.top, path);
           return is_within(path, each.area.top) &&
                  (each.now.covers(Entry::Kind::file, name) || each.now.covers(Entry::Kind::output, name));
         });
}

}  // namespace argvet::saves
