#include "saves/capture/listing.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "saves/capture/repository.hpp"
#include "saves/store/contents.hpp"

namespace argvet::saves {
namespace {

using Kind = Entry::Kind;
using Ground = inventory::Walk::Ground;
using inventory::Item;

Kind kind_of(const Item& item) {
  using enum Item::Skip;
  if (item.skip == nested_repository) return Kind::nested;
  if (item.skip == cache || item.skip == build_output || item.skip == own_state) return Kind::output;
  if (item.skip != none) return Kind::left_out;
  return item.is_file() ? Kind::file : item.is_folder() ? Kind::folder : Kind::absent;
}

std::vector<Entry> repository_entries(inventory::Inventory& inventory, const std::string& top, Deadline deadline) {
  const inventory::Listing& listing = inventory.of_tree(top, deadline);
  std::vector<Entry> entries = entries_of(top, listing.items);
  for (Entry& entry : entries) {
    const std::string path = join(top, entry.name);
    if (entry.kind != Kind::file || !is_output_name(base_name(path)) || is_precious(path)) continue;
    // Outside an ignored folder, an ignored file with such a name is build output.
    const std::span<const Item> around = listing.within(parent_of(path));
    const bool is_in_folder = around.front().path == parent_of(path) && around.front().state == Item::State::ignored;
    if (!is_in_folder && listing.within(path).front().state == Item::State::ignored) entry = {Kind::output, entry.name};
  }
  entries.push_back({.kind = Kind::head, .object = listing.status.head.commit, .text = listing.status.head.branch});
  for (const git::Change& change : listing.status.changes) {
    if (!change.tracked() || change.unmerged() || change.staged == ' ') continue;
    if (change.head.is_submodule() || change.index.is_submodule()) continue;
    // "=" says that the file on disk is the staged version.
    entries.push_back({.kind = Kind::staged,
                       .name = change.path,
                       .mode = change.index.mode,
                       .object = change.index.id,
                       .text = change.unstaged == ' ' && S_ISREG(change.index.mode) ? "=" : ""});
  }
  const std::shared_ptr<git::Repository> repository = inventory.workspace().repository(top, deadline);
  for (const git::Ref& ref : repository->refs()) {
    constexpr std::string_view kHeads = "refs/heads/";
    if (ref.name.starts_with(kHeads))
      entries.push_back({.kind = Kind::branch, .name = ref.name.substr(kHeads.size()), .object = ref.id});
  }
  const std::vector<git::Stash> stashes = repository->stashes();
  auto place = static_cast<std::int64_t>(stashes.size());
  for (const auto& [id, message] : stashes)
    entries.push_back({.kind = Kind::stash, .name = id, .size = --place, .object = id, .text = message});
  return entries;
}

}  // namespace

std::vector<Entry> entries_of(const std::string& top, std::span<const Item> items) {
  std::vector<Entry> entries;
  for (const Item& item : items) {
    Entry& entry = entries.emplace_back(Entry{kind_of(item), std::string(relative_to(top, item.path))});
    if (entry.kind == Kind::folder || entry.kind == Kind::file) entry.mode = item.status.mode;
    if (entry.kind != Kind::file) continue;
    entry.size = item.status.size;
    entry.object = item.state == Item::State::unmerged ? "unmerged" : item.change.index.id;
    entry.text = entry.is_link() ? link_target(item.path) : "";
    entry.stamp = stamp_of(item.status);
    entry.changed = item.status.changed;
  }
  return entries;
}

std::optional<Snapshot> list_tree(inventory::Inventory& inventory, const std::string& top, Deadline deadline) {
  const std::vector<std::string> git_folders = git_folders_of(top);
  auto from_git =
      git_folders.empty() ? std::nullopt : git::attempt([&] { return repository_entries(inventory, top, deadline); });
  std::vector<Entry> entries =
      from_git ? std::move(*from_git) : entries_of(top, inventory.of_folder(top, deadline).items);
  if (!git_folders.empty() && git_folders.front() != join(top, ".git")) {
    std::vector<Item> marker;
    inventory.walk(marker, deadline).add(join(top, ".git"), Ground::git_folder);
    for (Entry& entry : entries_of(top, marker)) entries.push_back(std::move(entry));
  }
  for (const std::string& folder : git_folders) entries.push_back({Kind::git_folder, folder});
  return has_passed(deadline) ? std::nullopt : std::optional(Snapshot(std::move(entries)));
}

Snapshot list_git_folder(inventory::Inventory& inventory, const std::string& folder, std::int64_t most_bytes,
                         Deadline deadline) {
  std::vector<Item> items;
  inventory::Walk walk = inventory.walk(items, deadline);
  std::vector<std::string> names = names_in(folder).value_or(std::vector<std::string>());
  // The rest is of use without the objects, so they come last.
  std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return name != "objects"; });
  for (const std::string& name : names) {
    if (is_one_of(name, "modules|worktrees")) continue;
    const std::size_t before = items.size();
    walk.add(join(folder, name), Ground::git_folder, most_bytes);
    for (std::size_t i = before; i < items.size(); ++i) {
      if (items[i].is_file()) most_bytes -= disk_bytes(items[i].status.size);
    }
  }
  std::vector<Entry> entries = entries_of(folder, items);
  // A lock that came back would stop git.
  std::erase_if(entries, [](const Entry& entry) { return entry.name.ends_with(".lock"); });
  return Snapshot(std::move(entries));
}

}  // namespace argvet::saves
