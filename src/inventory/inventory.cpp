#include "inventory/inventory.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "git/repository.hpp"
#include "paths/classes.hpp"
#include "paths/paths.hpp"

namespace argvet::inventory {
namespace {

using Ground = Walk::Ground;

/// git tries each pathspec on each file, so past this many their common folder is quicker.
constexpr std::size_t kMostPathspecs = 16;
/// git's answers are remembered, so a line with more looks than this does best to ask about the whole tree each time.
constexpr int kMostNarrowQuestions = 4;

git::Pathspecs pathspecs_for(const std::string& top, const PathSet& paths) {
  git::Pathspecs pathspecs;
  std::string_view common = *paths.begin();
  for (const std::string& path : paths) {
    while (!is_within(path, common)) common = parent_of(common);
    if (paths.size() <= kMostPathspecs) pathspecs.push_back(git::literal(relative_to(top, path)));
  }
  return pathspecs.empty() ? git::Pathspecs{git::literal(relative_to(top, common))} : pathspecs;
}

std::shared_ptr<git::Repository> repository_at(Workspace& workspace, const std::string& top,
                                               std::optional<Deadline> deadline) {
  std::shared_ptr<git::Repository> repository = workspace.repository(top, deadline);
  if (!repository || repository->top() != top) throw git::GitError(top + " is not the top of a working tree");
  return repository;
}

}  // namespace

bool lies_in(std::string_view path, const PathSet& folders) {
  for (; !folders.contains(path); path = parent_of(path)) {
    if (path == "/") return false;
  }
  return true;
}

/// Makes the items for what git has said about `wanted`.
class Inventory::Lister {
 public:
  Lister(Inventory& inventory, const std::string& top, const PathSet& wanted, std::optional<Deadline> deadline)
      : workspace_(inventory.workspace_),
        top_(top),
        wanted_(wanted),
        unexplained_(wanted),
        walk_(inventory.walk(listing_.items, deadline)) {
    unexplained_.erase(top);
  }

  void add_status(git::Status status) {
    listing_.status = std::move(status);
    pass_over_ignored(listing_.status);
    for (const git::Change& change : listing_.status.changes) {
      const std::string path = join(top_, change.path);
      if (const std::string folder = change.ignored() ? tools_folder_above(path) : ""; !folder.empty()) {
        add_untracked(folder, Ground::ignored);
      } else if (change.ignored() && is_cache(parent_of(change.path)) && !is_precious(path) && lies_in(path, wanted_)) {
        unexplained_.erase(path);
        listing_.items.push_back({path, Item::State::ignored, Item::Skip::cache, true, workspace_.status_of(path)});
      } else if (!change.tracked()) {
        add_untracked(path, change.ignored() ? Ground::ignored : Ground::untracked);
      } else if (!change.index.is_submodule() && !change.head.is_submodule() && lies_in(path, wanted_)) {
        using enum Item::State;
        add_tracked(path, change.unmerged() ? unmerged : change.unstaged == ' ' ? staged : modified, change);
      }
    }
  }

  /// Whether a path is left about which the status says nothing.
  bool needs_index() const { return !unexplained_.empty() || wanted_.contains(top_); }

  /// Finds the submodules, and the files that git was told not to look at.
  void add_index(git::Index index) {
    listing_.index = std::move(index);
    for (const git::Index::Entry& entry : listing_.index.entries) {
      if (!entry.is_submodule() && !entry.is_unwatched()) continue;
      const std::string path = join(top_, entry.path);
      if (entry.is_submodule()) {
        add_untracked(path, Ground::untracked);
      } else if (lies_in(path, wanted_) && workspace_.own_entry_at(path) != Workspace::Entry::missing) {
        const git::Version version{entry.mode, std::string(entry.id)};
        add_tracked(path, Item::State::unwatched, {std::string(entry.path), ' ', ' ', version, version});
      }
    }
  }

  void add_from(const Listing& whole) {
    listing_.status.head = whole.status.head;
    listing_.index = whole.index;
    pass_over_ignored(whole.status);
    for (const std::string& path : wanted_) {
      const std::span<const Item> items = whole.within(path);
      listing_.items.insert(listing_.items.end(), items.begin(), items.end());
      const Item* folder = items.empty() ? whole.skipped_above(path) : nullptr;
      if (folder != nullptr)
        walk_.add_part(folder->path, folder->state == Item::State::ignored ? Ground::ignored : Ground::untracked, path);
      if (folder != nullptr || !items.empty()) unexplained_.erase(path);
    }
  }

  Listing finish() {
    // What git passes over in silence: empty folders, and on some file systems a name in another letter case.
    for (const std::string& path : unexplained_) {
      if (!listing_.index.holds(relative_to(top_, path))) walk_.add(path, Ground::untracked);
    }
    listing_.sort();
    return std::move(listing_);
  }

 private:
  void pass_over_ignored(const git::Status& status) {
    for (const git::Change& change : status.changes) {
      if (change.ignored()) walk_.pass_over(join(top_, change.path));
    }
  }

  /// A tool may have git ignore what its folder holds, and then git names each of those and not the folder.
  std::string tools_folder_above(std::string_view path) {
    std::string folder(parent_of(path));
    if (folder == top_ || workspace_.own_entry_at(join(folder, ".gitignore")) == Workspace::Entry::missing) return {};
    return walk_.is_tools_folder(folder) ? folder : "";
  }

  void add_untracked(const std::string& root, Ground ground) {
    if (lies_in(root, wanted_)) {
      unexplained_.erase(root);
      return walk_.add(root, ground);
    }
    const std::string folder = root + '/';
    for (auto path = wanted_.lower_bound(folder); path != wanted_.end() && path->starts_with(folder); ++path) {
      unexplained_.erase(*path);
      walk_.add_part(root, ground, *path);
    }
  }

  void add_tracked(const std::string& path, Item::State state, const git::Change& change) {
    unexplained_.erase(path);
    Item item{.path = path, .state = state, .change = change};
    // A folder on the way may have become a link, and then the file is somebody else's.
    const std::string_view folder = parent_of(path);
    if (workspace_.real_path(folder) == folder) item.status = workspace_.status_of(path);
    if (item.is_folder()) walk_.add(path, Ground::untracked);
    if (!item.is_file()) item.status = {};
    listing_.items.push_back(std::move(item));
  }

  Workspace& workspace_;
  const std::string& top_;
  const PathSet& wanted_;
  PathSet unexplained_;
  Listing listing_;
  Walk walk_;
};

const Listing& Inventory::of_tree(const std::string& top, std::optional<Deadline> deadline) {
  if (const Listing* known = listed_tree(top)) return *known;
  const std::shared_ptr<git::Repository> repository = repository_at(workspace_, top, deadline);
  const PathSet all{top};
  Lister lister(*this, top, all, deadline);
  git::Status status = repository->status({}, git::Status::Scope::everything);
  git::Index index = repository->index();
  lister.add_status(std::move(status));
  lister.add_index(std::move(index));
  Listing listing = lister.finish();
  const bool is_late = std::ranges::count(listing.items, Item::Skip::out_of_time, &Item::skip) > 0;
  return (is_late ? late_ : trees_[top]) = std::move(listing);
}

const Listing* Inventory::listed_tree(std::string_view top) const {
  const auto known = trees_.find(top);
  return known == trees_.end() ? nullptr : &known->second;
}

Listing Inventory::of_paths(const std::string& top, const PathSet& paths, std::optional<Deadline> deadline) {
  if (paths.empty()) return {};
  Lister lister(*this, top, paths, deadline);
  if (const Listing* whole = listed_tree(top)) {
    lister.add_from(*whole);
    return lister.finish();
  }
  const std::shared_ptr<git::Repository> repository = repository_at(workspace_, top, deadline);
  const git::Pathspecs pathspecs =
      ++partial_listings_ > kMostNarrowQuestions ? git::Pathspecs() : pathspecs_for(top, paths);
  lister.add_status(repository->status(pathspecs, git::Status::Scope::everything));
  if (lister.needs_index()) lister.add_index(repository->index(pathspecs));
  return lister.finish();
}

Listing Inventory::of_paths_in(const std::string& top, git::Status status, const PathSet& paths) {
  if (listed_tree(top) != nullptr) return of_paths(top, paths);
  Lister lister(*this, top, paths, {});
  lister.add_status(std::move(status));
  return lister.finish();
}

Listing Inventory::of_folder(const std::string& top, std::optional<Deadline> deadline) {
  Listing listing;
  Walk all = walk(listing.items, deadline);
  const auto children = workspace_.children_of(top);
  if (!children && workspace_.own_entry_at(top) != Workspace::Entry::missing)
    listing.items.push_back({.path = top, .skip = Item::Skip::unreadable});
  for (const Workspace::Child& child : children.value_or(std::vector<Workspace::Child>())) {
    if (child.name != ".git" || git::folders_of(workspace_, top).empty())
      all.add(join(top, child.name), Ground::project_without_git);
  }
  listing.sort();
  return listing;
}

Walk Inventory::walk(std::vector<Item>& items, std::optional<Deadline> deadline) {
  return {workspace_, own_state_.starts_with('/') ? workspace_.real_path(own_state_) : "", deadline, items};
}

}  // namespace argvet::inventory
