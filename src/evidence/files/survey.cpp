#include "evidence/files/survey.hpp"

#include <algorithm>
#include <utility>

#include "evidence/files/disposable.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;

/// Past this many files, naming more tells nobody anything.
constexpr std::size_t kMostCounted = 1000;
/// git tries each pathspec on each file, so past this many their common folder is quicker.
constexpr std::size_t kMostPathspecs = 16;
constexpr std::size_t kMostNarrowSurveys = 4;

bool lies_in(std::string_view path, const PathSet& folders) {
  for (; path != "/"; path = parent_of(path)) {
    if (folders.contains(path)) return true;
  }
  return false;
}

Pathspecs pathspecs_for(const Look& look, const Repository& repository, const PathSet& paths) {
  // The workspace remembers git's answers, so a line with many looks does best to ask about the whole tree each time.
  if (look.inspector.surveys > kMostNarrowSurveys) return {};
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
      add_untracked(path, false);
    }
  }
  for (const auto& [tree, inside] : by_tree) {
    if (const std::optional<Repository> repository = Repository::around(look_, tree)) add_in(*repository, inside);
  }
}

/// Returns whether that settles the path.
bool Survey::add_without_git(const std::string& path) {
  const Entry entry = look_.workspace.own_entry_at(path);
  if (base_name(path) == ".git") {
    add_history(std::string(parent_of(path)));
  } else if (contains(path, "/.git/")) {
    if (entry != Entry::link && !is_git_scratch(base_name(path))) add_stake(Stake::Kind::git_file, path);
  } else if (entry == Entry::directory && look_.workspace.own_entry_at(path + "/.git") != Entry::missing) {
    add_working_tree(path);
  } else {
    if (!terms_.named.contains(path)) return false;
    if (entry != Entry::file || look_.workspace.read_file(path, 1) == "") return true;
    // Whatever git would say, the conversation may replace its own work.
    const SavedWork::Standing standing = make_stake(Stake::Kind::changes, path).standing;
    return standing.own && standing.saved;
  }
  return true;
}

void Survey::add_in(const Repository& repository, const PathSet& paths) {
  ++look_.inspector.surveys;
  const auto changes = repository.changes(pathspecs_for(look_, repository, paths), Repository::Listing::everything);
  if (!changes) {
    for (const std::string& path : paths) doubts_[path] = Doubt::look_failed;
    return;
  }
  set_ignored(*changes);
  PathSet unexplained = paths;
  for (const Change& change : *changes) add_change(change, paths, unexplained);
  if (!unexplained.empty()) add_index(repository, paths, unexplained);
  // What git passes over in silence: empty folders, and on some file systems a name in another letter case.
  for (const std::string& path : unexplained) {
    if (!stakes_.contains(path)) add_untracked(path, false);
  }
}

void Survey::add_change(const Change& change, const PathSet& paths, PathSet& unexplained) {
  if (change.tracked()) {
    const Entry entry = lies_in(change.path, paths) ? look_.workspace.own_entry_at(change.path) : Entry::missing;
    if (entry == Entry::missing || entry == Entry::directory || spares(change.path)) return;
    unexplained.erase(change.path);
    return add_file(change);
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

void Survey::add_index(const Repository& repository, const PathSet& paths, PathSet& unexplained) {
  const std::optional<Index> index = repository.index(pathspecs_for(look_, repository, unexplained));
  std::erase_if(unexplained, [&](const std::string& path) {
    if (!index) doubts_[path] = Doubt::look_failed;
    if (index && index->holds(repository.relative(path))) committed_[path] = false;
    return !index || committed_.contains(path);
  });
  if (!index) return;
  const auto is_hit = [&](const std::string& path) {
    return lies_in(path, paths) && !spares(path) && look_.workspace.own_entry_at(path) != Entry::missing;
  };
  for (const std::string_view name : index->submodules) {
    if (const std::string top = normal_path(repository.top(), name); is_hit(top + "/.git")) add_working_tree(top);
  }
  for (const std::string_view name : index->unwatched) {
    const std::string path = normal_path(repository.top(), name);
    if (!look_.inspector.may_spend(4) || is_hit(path)) doubts_[path] = Doubt::unclear;
  }
}

/// A repository, a submodule or a linked worktree that goes as a whole.
void Survey::add_working_tree(const std::string& top) {
  add_history(top);
  const auto history = stakes_.find(top + "/.git");
  if (history != stakes_.end() && history->second.kind == Stake::Kind::repository && !history->second.standing.own)
    return;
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
  committed_[top] = true;
}

/// What goes with the `.git` of a working tree.
void Survey::add_history(const std::string& top) {
  const std::string marker = top + "/.git";
  const std::optional<Repository> repository = Repository::around(look_, top);
  if (const std::optional<std::string> link = look_.workspace.read_file(marker, 4096); link && repository) {
    // The history is kept elsewhere, but only a linked worktree holds its detached HEAD.
    if (!contains(*link, "/worktrees/")) return;
    Assessment adrift = repository->commits_adrift();
    for (Stake& stake : adrift.stakes) stakes_[marker] = std::move(stake);
    if (adrift.doubt != Doubt::none) doubts_[marker] = adrift.doubt;
    return;
  }
  Stake stake = make_stake(Stake::Kind::repository, marker);
  const bool is_mere_clone =
      stake.standing.own && repository &&
      repository->count_commits({"HEAD", "--branches", "--glob=refs/stas[h]", "--not", "--remotes"}) == 0U;
  if (!is_mere_clone && !backups_.left_of({marker, '!', '!'}).is_safe()) stakes_[marker] = std::move(stake);
}

void Survey::add_untracked(const std::string& path, bool ignored) {
  if (lies_in(path, terms_.products) && !is_precious(path)) return;
  std::size_t room = kMostCounted;
  const bool is_forgiven = ignored && terms_.forgives_ignored && !(terms_.named.contains(path) && is_precious(path));
  if (!is_forgiven) walk(path, look_.workspace.own_entry_at(path), ignored ? '!' : '?', room);
}

void Survey::set_ignored(const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    if (change.ignored()) ignored_.insert(change.path);
  }
}

/// `state` is git's letter for all that lies there. Once `room` files are counted, a folder counts as one.
void Survey::walk(const std::string& path, Entry entry, char state, std::size_t& room) {
  const bool ignored = state == '!';
  const std::string_view name = base_name(path);
  if (entry == Entry::missing || entry == Entry::link || (ignored ? is_output_name(name) : is_litter(name))) return;
  if (spares(path)) return;
  if (entry != Entry::directory || room == 0) {
    add_file({path, state, state});
    if (room > 0 && stakes_.contains(path)) --room;
    return;
  }
  const auto children = look_.workspace.children_of(path);
  if (!children || !look_.inspector.may_spend(children->size() + 4)) {
    doubts_[path] = Doubt::look_failed;
    return;
  }
  if (std::ranges::count(*children, ".git", &Workspace::Child::name) > 0 && !spares(path + "/.git"))
    return add_working_tree(path);
  // Those who build in their source folder have the mark beside their sources.
  if (std::ranges::any_of(*children, marks_output) && (ignored || is_output_name(name))) return;
  for (const Workspace::Child& child : *children) {
    if (room == 0) {
      std::erase_if(stakes_, [&](const auto& each) { return is_below(each.first, path) && !is_precious(each.first); });
      return add_file({path, state, state});
    }
    const std::string below = normal_path(path, child.name);
    if (!ignored_.contains(below)) walk(below, child.entry, state, room);
  }
}

void Survey::add_file(const Change& change) {
  const Change left = backups_.left_of(change);
  // The index outlives the file, so what the line has just staged is safe too.
  if (left.is_safe() || (left.unstaged == ' ' && change.unstaged != ' ')) return;
  add_stake(change.tracked()   ? Stake::Kind::changes
            : change.ignored() ? Stake::Kind::ignored
                               : Stake::Kind::untracked,
            change.path);
}

void Survey::add_stake(Stake::Kind kind, const std::string& path) {
  if (look_.inspector.may_spend(8)) {
    stakes_[path] = make_stake(kind, path);
  } else {
    doubts_[path] = Doubt::look_failed;
  }
}

Stake Survey::make_stake(Stake::Kind kind, const std::string& path) const {
  return look_.stake(kind, path, terms_.named.contains(path), !is_within(path, terms_.project));
}

Assessment Survey::assessment() const {
  Assessment whole = assessment_of({"/"});
  whole.rescue = archive_command(look_.inspector, whole.stakes);
  return whole;
}

Assessment Survey::assessment_of(const std::vector<std::string>& paths) const {
  Assessment found;
  std::vector<std::string> committed;
  for (const std::string& path : paths) {
    visit_below(stakes_, path, [&](const auto& entry) { found.stakes.push_back(entry.second); });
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
