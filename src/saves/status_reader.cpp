#include "saves/status_reader.hpp"

#include <algorithm>
#include <span>

#include "paths/paths.hpp"
#include "saves/capture/repository.hpp"
#include "saves/restore/damage.hpp"

namespace argvet::saves {
namespace {

bool has_any_at(const Snapshot& snapshot, Entry::Kind kind, std::string_view name) {
  return snapshot.covers(kind, name) || !snapshot.within(kind, name).empty();
}

}  // namespace

StatusReader::StatusReader(Store& store, const Capture& capture, std::string_view conversation)
    : store_(store), capture_(capture), baselines_(store.index().baselines(conversation)) {}

const Snapshot* StatusReader::baseline_of(const std::string& top) {
  if (const auto known = first_snapshots_.find(top); known != first_snapshots_.end()) return &known->second;
  const auto own = std::ranges::find_if(baselines_, [&](const Baseline& each) { return each.part.area.top == top; });
  if (own == baselines_.end()) return nullptr;
  for (const Baseline& outer : baselines_) {
    if (outer.time >= own->time || !is_below(top, outer.part.area.top)) continue;
    const Snapshot& around = *baseline_of(outer.part.area.top);
    const auto was_there = [&](Entry::Kind kind) {
      return has_any_at(around, kind, relative_to(outer.part.area.top, top));
    };
    using enum Entry::Kind;
    if (std::ranges::none_of(std::initializer_list<Entry::Kind>{file, output, left_out, nested}, was_there)) {
      return &first_snapshots_[top];
    }
  }
  return &(first_snapshots_[top] = store_.index().snapshot(own->part.area, own->part.version));
}

bool StatusReader::is_saved(const CapturedArea& captured, std::string_view name) const {
  const auto is_copied = [&](const Entry* entry) {
    return entry->is_link() || (!entry->torn && store_.contents().has(*entry));
  };
  return !captured.is_unread && !has_any_at(captured.now, Entry::Kind::left_out, name) &&
         std::ranges::all_of(captured.now.within(Entry::Kind::file, name), is_copied);
}

bool StatusReader::is_saved_elsewhere(std::string_view path) const {
  const CapturedArea* elsewhere = capture_.find(Area::Kind::elsewhere, "/");
  const std::string_view name = relative_to("/", path);
  if (elsewhere == nullptr) return false;
  const bool is_listed = elsewhere->now.find(Entry::Kind::file, name) != nullptr ||
                         elsewhere->now.find(Entry::Kind::folder, name) != nullptr;
  return is_listed && is_saved(*elsewhere, name);
}

/// For a path that is one of git's folders, or lies within one.
bool StatusReader::is_git_folder_saved(std::string_view path) const {
  bool is_known = false;
  for (const CapturedArea& each : capture_.areas()) {
    if (each.area.kind != Area::Kind::git_folder) continue;
    const bool is_around = is_within(path, each.area.top);
    if (!is_around && !is_within(each.area.top, path)) continue;
    is_known = true;
    if (!is_saved(each, is_around ? relative_to(each.area.top, path) : "")) return false;
  }
  return is_known;
}

/// Older work stays older under a new name.
const std::unordered_set<std::string_view>& StatusReader::contents_that_left(const CapturedArea& tree,
                                                                             const Snapshot& first) {
  const auto [known, is_new] = contents_that_left_.try_emplace(&tree);
  for (const Entry& old : is_new ? first.all(Entry::Kind::file) : std::span<const Entry>()) {
    const bool has_left = tree.now.find(Entry::Kind::file, old.name) == nullptr;
    if (has_left && old.size > 0 && !old.content.empty()) known->second.insert(old.content);
  }
  return known->second;
}

/// Whether HEAD holds all of the older work, so that only later edits of the file are at stake.
bool StatusReader::was_committed(const CapturedArea& tree, const Snapshot& first, const Entry& old) {
  constexpr std::size_t kMostBytes = 1 << 20;
  const Entry* head = tree.now.head();
  const Entry* file = tree.now.find(Entry::Kind::file, old.name);
  if (head == nullptr || first.head() == nullptr || head->object == first.head()->object) return false;
  if (file == nullptr || file->object.empty() || file->content == old.content) return false;
  const std::optional<std::string> older = store_.contents().read(old, kMostBytes);
  if (!git_deadline_) git_deadline_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  const auto committed = blob_if_any({tree.area.top, *git_deadline_}, head->object + ':' + old.name, kMostBytes);
  return older && committed && damage_between(*older, *committed) == Damage::only_added;
}

bool StatusReader::is_own(const CapturedArea& tree, std::string_view name) {
  const Snapshot* first = baseline_of(tree.area.top);
  if (first == nullptr || has_any_at(*first, Entry::Kind::left_out, name)) return false;
  const std::unordered_set<std::string_view>& older_contents = contents_that_left(tree, *first);
  const auto is_older = [&](const Entry* entry) {
    if (const Entry* old = first->find(Entry::Kind::file, entry->name)) return !was_committed(tree, *first, *old);
    return first->find(Entry::Kind::staged, entry->name) != nullptr || older_contents.contains(entry->content) ||
           first->covers(Entry::Kind::output, entry->name) || first->covers(Entry::Kind::nested, entry->name);
  };
  return !first->covers(Entry::Kind::output, name) &&
         std::ranges::none_of(tree.now.within(Entry::Kind::file, name), is_older) &&
         std::ranges::none_of(tree.now.within(Entry::Kind::staged, name), is_older);
}

StatusReader::Status StatusReader::within_tree(const CapturedArea& tree, std::string_view name) {
  const std::string path = join(tree.area.top, name);
  Status status{is_saved(tree, name) && !tree.now.covers(Entry::Kind::output, name), is_own(tree, name)};
  for (const Entry* nested : tree.now.within(Entry::Kind::nested, name)) {
    const CapturedArea* inner = capture_.find(Area::Kind::tree, join(tree.area.top, nested->name));
    const Status part = inner == nullptr ? Status{} : within_tree(*inner, "");
    status = {status.saved && part.saved, status.own && part.own};
  }
  for (const Entry& folder : tree.now.all(Entry::Kind::git_folder)) {
    const bool is_inside = is_within(path, folder.name);
    if (!is_inside && !is_within(folder.name, path)) continue;
    const Snapshot* first = baseline_of(tree.area.top);
    status.saved = status.saved && is_git_folder_saved(is_inside ? path : folder.name);
    status.own = status.own && first != nullptr && first->all(Entry::Kind::git_folder).empty();
  }
  return status;
}

StatusReader::Status StatusReader::of_path(std::string_view path) {
  Status status;
  for (const CapturedArea& tree : capture_.areas()) {
    if (tree.area.kind != Area::Kind::tree || !is_within(path, tree.area.top)) continue;
    const std::string_view name = relative_to(tree.area.top, path);
    if (!tree.now.covers(Entry::Kind::nested, name)) status = within_tree(tree, name);
  }
  status.saved = status.saved || is_saved_elsewhere(path);
  return status;
}

StatusReader::Status StatusReader::of_branch(std::string_view top, std::string_view name) {
  const CapturedArea* tree = capture_.find(Area::Kind::tree, top);
  if (tree == nullptr) return {};
  const Entry* branch = name == "HEAD" ? tree->now.head() : tree->now.find(Entry::Kind::branch, name);
  const Snapshot* first = baseline_of(tree->area.top);
  if (branch == nullptr || first == nullptr) return {branch != nullptr, false};
  const auto is_it = [&](const Entry& old) {
    const bool is_renamed = old.object == branch->object && tree->now.find(old.kind, old.name) == nullptr;
    return old.name == name || is_renamed;
  };
  const bool was_detached = name == "HEAD" && first->head() != nullptr && first->head()->text.empty();
  const bool was_unread = first->head() == nullptr && !first->all(Entry::Kind::git_folder).empty();
  return {true, !was_unread && !was_detached && std::ranges::none_of(first->all(Entry::Kind::branch), is_it)};
}

StatusReader::Status StatusReader::of_stash(std::string_view top, std::string_view commit) {
  const CapturedArea* tree = capture_.find(Area::Kind::tree, top);
  if (tree == nullptr || tree->now.head() == nullptr) return {};
  if (!commit.empty() && tree->now.find(Entry::Kind::stash, commit) == nullptr) return {};
  const Snapshot* first = baseline_of(tree->area.top);
  if (first == nullptr) return {true, false};
  const auto is_there = [&](const Entry& old) { return tree->now.find(old.kind, old.name) != nullptr; };
  const auto is_meant = [&](const Entry& old) { return commit.empty() ? is_there(old) : old.name == commit; };
  // Older work that has left the tree may be in a new stash.
  return {true, std::ranges::none_of(first->all(Entry::Kind::stash), is_meant) &&
                    std::ranges::all_of(first->all(Entry::Kind::file), is_there)};
}

}  // namespace argvet::saves
