#include "evidence/survey.hpp"

#include <algorithm>
#include <utility>

#include "base/paths.hpp"
#include "evidence/disposable.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;

/// Past this many files, naming more tells nobody anything.
constexpr std::size_t kMostCounted = 1000;
/// git tries each pathspec on each file, so past this many their common folder is quicker.
constexpr std::size_t kMostPathspecs = 16;

template <class Paths>
bool lies_in(std::string_view path, const Paths& folders) {
  for (; path != "/"; path = parent_of(path)) {
    if (folders.contains(path)) return true;
  }
  return false;
}

template <class Paths>
Pathspecs pathspecs_for(const Repository& repository, const Paths& paths) {
  const auto literal = [&](std::string_view path) { return concat({":(literal)./", repository.relative(path)}); };
  Pathspecs pathspecs;
  std::string_view common = *paths.begin();
  for (const std::string& path : paths) {
    while (!is_within(path, common)) common = parent_of(common);
    if (paths.size() <= kMostPathspecs) pathspecs.push_back(literal(path));
  }
  return pathspecs.empty() ? Pathspecs{literal(common)} : pathspecs;
}

/// Whether a name from that of `first` down to that of `path` passes the test.
bool any_name(std::string_view first, std::string_view path, bool (*test)(std::string_view)) {
  for (; is_below(path, first); path = parent_of(path)) {
    if (test(base_name(path))) return true;
  }
  return test(base_name(first));
}

/// Tools mark their caches and environments with these.
bool marks_output(const Workspace::Child& child) {
  return is_one_of(child.name, "CACHEDIR.TAG|pyvenv.cfg|CMakeCache.txt");
}

}  // namespace

void Survey::add(const std::vector<std::string>& paths) {
  const Paths all(paths.begin(), paths.end());
  std::map<std::string, Paths> by_tree;
  std::string_view folder;
  std::optional<std::string> top;
  for (const std::string& path : all) {
    if (is_litter(base_name(path)) || lies_in(parent_of(path), all) || spares(path)) continue;
    if (parent_of(path) != folder) {
      folder = parent_of(path);
      top = look_.workspace.working_tree_of(folder);
    }
    if (contains(path, "/.git/")) {
      note(path, Risk::unknown);
    } else if (top && base_name(path) != ".git") {
      by_tree[*top].insert(path);
    } else {
      add_untracked(path, false);
    }
  }
  for (const auto& [tree, inside] : by_tree) {
    if (const std::optional<Repository> repository = Repository::around(look_, tree)) add_in(*repository, inside);
  }
}

void Survey::add_in(const Repository& repository, const Paths& paths) {
  const auto changes = repository.changes(pathspecs_for(repository, paths), Repository::Listing::everything);
  if (!changes) {
    for (const std::string& path : paths) note(path, Risk::unknown);
    return;
  }
  set_ignored(*changes);
  Paths unexplained = paths;
  for (const Change& change : *changes) add_change(change, paths, unexplained);
  std::erase_if(unexplained, [&](const std::string& path) { return gravest_risk(path) > Risk::unknown; });
  if (!unexplained.empty()) add_index(repository, paths, unexplained);
  // What git passes over in silence: empty folders, and on some file systems a name in another letter case.
  for (const std::string& path : unexplained) add_untracked(path, false);
}

void Survey::add_change(const Change& change, const Paths& paths, Paths& unexplained) {
  if (change.tracked()) {
    const Entry entry = lies_in(change.path, paths) ? look_.workspace.own_entry_at(change.path) : Entry::missing;
    if (entry == Entry::missing || entry == Entry::directory || spares(change.path)) return;
    add_file(change.path, true, change.staged != 'A' && change.unstaged != 'A');
    return;
  }
  // An ignore rule such as `build/*` leaves the telling name to the folder above.
  const auto is_output = [&](std::string_view path) {
    return any_name(change.path, path, change.ignored() ? is_output_name : is_litter) ||
           (change.ignored() && is_one_of(base_name(parent_of(change.path)), "build|dist|tmp|log|logs|cache|bin|out"));
  };
  if (lies_in(change.path, paths)) {
    unexplained.erase(change.path);
    if (!is_output(change.path)) add_untracked(change.path, change.ignored());
    return;
  }
  const std::string folder = change.path + '/';
  for (auto path = paths.lower_bound(folder); path != paths.end() && path->starts_with(folder); ++path) {
    if (change.untracked() && lies_in(*path, ignored_)) continue;
    unexplained.erase(*path);
    if (!is_output(*path)) add_untracked(*path, change.ignored());
  }
}

void Survey::add_index(const Repository& repository, const Paths& paths, Paths& unexplained) {
  const std::optional<Index> index = repository.index(pathspecs_for(repository, unexplained));
  std::erase_if(unexplained, [&](const std::string& path) {
    const bool explained = !index || index->holds(repository.relative(path));
    if (explained) note(path, index ? Risk::committed : Risk::unknown);
    return explained;
  });
  if (!index) return;
  const auto note_if_removed = [&](const std::string& path, Risk risk) {
    if (!lies_in(path, paths) || spares(path)) return;
    if (!look_.inspector.may_spend(4) || look_.workspace.own_entry_at(path) != Entry::missing) note(path, risk);
  };
  for (const std::string_view name : index->submodules) {
    note_if_removed(normal_path(repository.top(), name) + "/.git", Risk::repository);
  }
  for (const std::string_view name : index->unwatched)
    note_if_removed(normal_path(repository.top(), name), Risk::unknown);
}

void Survey::add_untracked(const std::string& path, bool ignored) {
  std::size_t room = kMostCounted;
  if (!ignored || !terms_.forgives_ignored) walk(path, look_.workspace.own_entry_at(path), ignored, room);
}

void Survey::set_ignored(const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    if (change.ignored()) ignored_.insert(change.path);
  }
}

/// `room` is how many more lost files are worth counting.
void Survey::walk(const std::string& path, Entry entry, bool ignored, std::size_t& room) {
  const std::string_view name = base_name(path);
  if (entry == Entry::missing || entry == Entry::link || (ignored ? is_output_name(name) : is_litter(name))) return;
  if (spares(path)) return;
  if (name == ".git") return note(path, is_new(path) ? Risk::new_file : Risk::repository);
  if (entry != Entry::directory) {
    add_file(path, false, false);
    if (room > 0 && risks_[path] == Risk::untracked) --room;
    return;
  }
  const auto children = room > 0 ? look_.workspace.children_of(path) : std::nullopt;
  if (!children || !look_.inspector.may_spend(children->size() + 4)) return note(path, Risk::unknown);
  // Those who build in their source folder have the mark beside their sources.
  if (std::ranges::any_of(*children, marks_output) && (ignored || is_output_name(name))) return;
  for (const Workspace::Child& child : *children) {
    const std::string below = normal_path(path, child.name);
    if (!ignored_.contains(below)) walk(below, child.entry, ignored, room);
  }
}

void Survey::add_file(const std::string& path, bool tracked, bool was_committed) {
  if (!look_.inspector.may_spend(look_.earlier.touches().size() / 8) || look_.earlier.may_save(path, tracked)) {
    note(path, Risk::unknown);
  } else if (!was_committed && is_new(path)) {
    note(path, Risk::new_file);
  } else {
    note(path, tracked ? Risk::changed : Risk::untracked);
  }
}

void Survey::note(std::string_view path, Risk risk) {
  Risk& noted = risks_[std::string(path)];
  noted = std::max(noted, risk);
}

bool Survey::is_new(const std::string& path) {
  const auto& find_start = look_.inspector.request.conversation_start;
  if (!terms_.forgives_new_files || !find_start) return false;
  if (!std::exchange(asked_for_start_, true)) conversation_start_ = find_start();
  return conversation_start_ && look_.workspace.birth_of(path) > conversation_start_;
}

Survey::Risk Survey::gravest_risk(const std::string& path) const {
  const auto own = risks_.find(path);
  Risk gravest = own == risks_.end() ? Risk::nothing : own->second;
  const std::string folder = path + '/';
  for (auto next = risks_.lower_bound(folder); next != risks_.end() && next->first.starts_with(folder); ++next) {
    gravest = std::max(gravest, next->second);
  }
  return gravest;
}

Assessment Survey::assessment() const {
  std::map<Risk, std::vector<std::string>> found;
  for (const auto& [path, risk] : risks_) found[risk].emplace_back(base_name(path) == ".git" ? parent_of(path) : path);
  std::string losses;
  const auto tell = [&](Risk risk, std::string_view before, std::string_view after) {
    if (!found.contains(risk)) return;
    const bool incomplete = risk == Risk::untracked && found.contains(Risk::unknown);
    losses += concat({losses.empty() ? "" : ", and ", before, look_.listed(found[risk], incomplete), after});
  };
  tell(Risk::repository, "the repository in ", "");
  tell(Risk::changed, "uncommitted changes in ", "");
  tell(Risk::untracked, "", ", of which git has no copy");
  if (!losses.empty()) return {Assessment::Loss::real, concat({"It would delete ", losses, "."})};
  if (found.contains(Risk::unknown)) return {};
  tell(Risk::new_file, "It deletes ", ", made since this conversation began.");
  if (losses.empty()) tell(Risk::committed, "It deletes ", ", which git can bring back.");
  return {losses.empty() ? Assessment::Loss::nothing : Assessment::Loss::recoverable, losses};
}

}  // namespace argvet::evidence
