#include "evidence/files/survey.hpp"

#include <algorithm>
#include <utility>

#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;
using inventory::Item;
using inventory::lies_in;

/// Past this many files, naming more tells nobody anything.
constexpr std::size_t kMostCounted = 1000;

/// Calls `visit` with each entry of `map` whose key is `path` or lies below it.
template <class Map, class Visit>
void visit_below(const Map& map, const std::string& path, const Visit& visit) {
  if (const auto own = map.find(path); own != map.end()) visit(*own);
  const std::string folder = path == "/" ? path : path + '/';
  for (auto next = map.lower_bound(folder); next != map.end() && next->first.starts_with(folder); ++next) visit(*next);
}

/// Files in `.git` that git makes anew as it goes.
bool is_git_scratch(std::string_view name) {
  return matches_one_of(name, "*.lock|*MSG|gc.pid|FETCH_HEAD|*.sample|tmp_*");
}

}  // namespace

void Survey::add(const std::vector<std::string>& paths) {
  const PathSet all(paths.begin(), paths.end());
  std::map<std::string, PathSet> by_tree;
  std::string_view folder;
  std::optional<std::string> top;
  for (const std::string& path : all) {
    if (is_litter(base_name(path)) || lies_in(parent_of(path), all) || spares(path) || add_without_git(path)) continue;
    if (parent_of(path) != folder) {
      folder = parent_of(path);
      top = look_.workspace.working_tree_of(folder);
    }
    if (top) {
      by_tree[*top].insert(path);
    } else {
      inventory::Listing listing;
      look_.inspector.inventory->walk(listing.items).add(path, inventory::Walk::Ground::untracked);
      listing.sort();
      add_items(listing, listing.items);
    }
  }
  for (const auto& [tree, inside] : by_tree) add_in(tree, inside);
}

/// Returns whether that settles the path.
bool Survey::add_without_git(const std::string& path) {
  const Entry entry = look_.workspace.own_entry_at(path);
  if (base_name(path) == ".git") {
    add_history(std::string(parent_of(path)));
  } else if (contains(path, "/.git/")) {
    if (entry != Entry::link && !is_git_scratch(base_name(path))) add_loss(Loss::Kind::git_file, path);
  } else if (entry == Entry::directory && look_.workspace.own_entry_at(path + "/.git") != Entry::missing) {
    add_working_tree(path);
  } else {
    if (!terms_.named.contains(path)) return false;
    if (entry != Entry::file || look_.workspace.read_file(path, 1) == "") return true;
    // Whatever git would say, the conversation may replace its own work.
    const SavedWork::Status status = make_loss(Loss::Kind::changes, path).status;
    return status.own && status.saved;
  }
  return true;
}

void Survey::add_in(const std::string& top, const PathSet& paths) {
  const auto listing = ask_git(look_.inspector, [&] { return look_.inspector.inventory->of_paths(top, paths); });
  for (const std::string& path : paths) {
    if (!listing) {
      doubts_[path] = Doubt::look_failed;
      continue;
    }
    const std::span<const Item> items = listing->within(path);
    const bool is_listed = !items.empty() && items.front().path == path &&
                           items.front().state != Item::State::unwatched &&
                           items.front().skip != Item::Skip::nested_repository;
    if (!is_listed && listing->index.holds(relative_to(top, path))) committed_[path] = false;
    add_items(*listing, items);
  }
}

void Survey::add_untracked(const WorkingTree& tree, const std::vector<Change>& chosen, std::vector<Change> status) {
  PathSet paths;
  for (const Change& change : chosen) paths.insert(change.path);
  if (paths.empty()) return;
  for (Change& change : status) change.path = std::string(tree.relative(change.path));
  inventory::Listing listing =
      look_.inspector.inventory->of_paths_in(tree.top(), {.changes = std::move(status)}, paths);
  PathSet ignored;
  for (const Change& change : chosen) {
    if (change.ignored()) ignored.insert(change.path);
  }
  std::erase_if(listing.items, [&](const Item& item) {
    return item.is_tracked() || (item.state == Item::State::ignored && !lies_in(item.path, ignored));
  });
  add_items(listing, listing.items);
}

void Survey::add_items(const inventory::Listing& listing, std::span<const Item> items) {
  while (!items.empty()) {
    const Item& item = items.front();
    const std::size_t settled = add_item(listing, item) ? listing.within(item.path).size() : 1;
    items = items.subspan(std::min(settled, items.size()));
  }
}

/// Returns whether that settles all below it too.
bool Survey::add_item(const inventory::Listing& listing, const Item& item) {
  if (spares(item.path)) return true;
  if (item.state == Item::State::unwatched) {
    doubts_[item.path] = Doubt::unclear;
  } else if (item.is_tracked()) {
    if (item.is_file()) add_file(item);
  } else if (item.looks_generated || is_forgiven(item) || item.status.entry == Entry::link) {
    return false;
  } else if (item.skip == Item::Skip::nested_repository) {
    add_working_tree(item.path);
  } else if (item.skip == Item::Skip::unreadable) {
    doubts_[item.path] = Doubt::look_failed;
  } else if (!item.is_folder()) {
    add_file(item);
  } else if (const std::span<const Item> below = listing.within(item.path);
             below.size() > kMostCounted && look_.inspector.may_spend(below.size() / 16)) {
    const auto counts = [&](const Item& each) { return each.is_file() && !each.looks_generated && !spares(each.path); };
    if (static_cast<std::size_t>(std::ranges::count_if(below, counts)) <= kMostCounted) return false;
    add_file(item);
    for (const Item& each : below) {
      if (each.skip != Item::Skip::none || (each.is_file() && is_precious(each.path))) add_item(listing, each);
    }
    return true;
  }
  return false;
}

bool Survey::is_forgiven(const Item& item) const {
  if (lies_in(item.path, terms_.products) && !is_precious(item.path)) return true;
  return item.state == Item::State::ignored && terms_.forgives_ignored &&
         !(terms_.named.contains(item.path) && is_precious(item.path));
}

/// A repository, a submodule or a linked worktree that goes as a whole.
void Survey::add_working_tree(const std::string& top) {
  add_history(top);
  const auto history = losses_.find(top + "/.git");
  if (history != losses_.end() && history->second.kind == Loss::Kind::repository && !history->second.status.own) return;
  const auto children = look_.workspace.children_of(top);
  if (!children) {
    doubts_[top] = Doubt::look_failed;
    return;
  }
  std::vector<std::string> contents;
  for (const Workspace::Child& child : *children) {
    if (child.name != ".git") contents.push_back(normal_path(top, child.name));
  }
  add(contents);
  std::erase_if(committed_, [&](const auto& entry) { return is_within(entry.first, top); });
  if (!make_loss(Loss::Kind::repository, top).status.own) committed_[top] = true;
}

/// What goes with the `.git` of a working tree.
void Survey::add_history(const std::string& top) {
  const std::string marker = top + "/.git";
  const std::optional<WorkingTree> repository = WorkingTree::around(look_, top);
  if (const std::optional<std::string> link = look_.workspace.read_file(marker, 4096); link && repository) {
    // The history is kept elsewhere, but only a linked worktree holds its detached HEAD.
    if (!contains(*link, "/worktrees/")) return;
    Assessment adrift =
        ask_git(look_.inspector, [&] { return repository->commits_adrift(); }).value_or(in_doubt(Doubt::look_failed));
    for (Loss& loss : adrift.losses) losses_[marker] = std::move(loss);
    if (adrift.doubt != Doubt::none) doubts_[marker] = adrift.doubt;
    return;
  }
  Loss loss = make_loss(Loss::Kind::repository, marker);
  const bool is_mere_clone = loss.status.own && repository && ask_git(look_.inspector, [&] {
                                                                return repository->git().unpushed_commits().empty();
                                                              }) == true;
  if (!is_mere_clone && !backups_.left_of({marker, '!', '!'}).is_safe()) losses_[marker] = std::move(loss);
}

void Survey::add_file(const Item& item) {
  const char letter = item.state == Item::State::ignored ? '!' : '?';
  const Change change = item.is_tracked() ? Change{item.path, item.change.staged, item.change.unstaged}
                                          : Change{item.path, letter, letter};
  const Change left = backups_.left_of(change);
  // The index outlives the file, so what the line has just staged is safe too.
  if (left.is_safe() || (left.unstaged == ' ' && change.unstaged != ' ')) return;
  add_loss(change.tracked()   ? Loss::Kind::changes
           : change.ignored() ? Loss::Kind::ignored
                              : Loss::Kind::untracked,
           change.path);
}

void Survey::add_loss(Loss::Kind kind, const std::string& path) {
  if (look_.inspector.may_spend(8)) {
    losses_[path] = make_loss(kind, path);
  } else {
    doubts_[path] = Doubt::look_failed;
  }
}

Loss Survey::make_loss(Loss::Kind kind, const std::string& path) const {
  return look_.loss_of(kind, path, terms_.named.contains(path), !is_within(path, terms_.project));
}

Assessment Survey::assessment() const {
  Assessment whole = assessment_of({"/"});
  whole.rescue = archive_command(look_.inspector, whole.losses);
  return whole;
}

Assessment Survey::assessment_of(const std::vector<std::string>& paths) const {
  Assessment found;
  std::vector<std::string> committed;
  for (const std::string& path : paths) {
    visit_below(losses_, path, [&](const auto& entry) { found.losses.push_back(entry.second); });
    visit_below(doubts_, path, [&](const auto& entry) { found.raise(entry.second); });
    visit_below(committed_, path, [&](const auto& entry) { committed.push_back(entry.first); });
  }
  if (!committed.empty()) {
    found.held_by_git =
        concat({"It ", terms_.verb, " ", listed(look_.inspector, committed), ", which git can bring back."});
  }
  return found;
}

bool Survey::has_committed(const std::string& path) const {
  bool found = false;
  visit_below(committed_, path, [&](const auto& entry) { found = found || !entry.second; });
  return found;
}

}  // namespace argvet::evidence
