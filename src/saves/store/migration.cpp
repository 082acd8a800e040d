#include "saves/store/migration.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "saves/store/packing.hpp"
#include "workspace/files.hpp"

namespace argvet::saves {
namespace {

enum class OldKind { file, folder, staged, absent, output, left_out, nested, git_folder, head, branch, stash };

/// What an area held under one name, from one of its versions to another.
struct OldEntry {
  OldKind kind = OldKind::file;
  std::string name;
  std::int64_t first = 0;
  std::int64_t last = 0;
  State state;
};

/// The first three kinds of `Tree` were the kinds of area.
struct OldArea {
  Tree tree;
  std::int64_t version = 0;
  std::vector<OldEntry> entries;
  /// The last save that had each version.
  std::map<std::int64_t, Id> saves;

  /// Null if there is none.
  const OldEntry* head_at(std::int64_t at) const {
    const auto found = heads.upper_bound(at);
    return found == heads.begin() || std::prev(found)->second.last < at ? nullptr : &std::prev(found)->second;
  }
  std::map<std::int64_t, OldEntry> heads;
};

State state_from(OldKind kind, const Database::Rows& row) {
  using enum State::Type;
  State state{.mode = static_cast<std::uint32_t>(row.number(5)),
              .size = row.number(6),
              .content = row.text(7),
              .object = row.text(8),
              .text = row.text(9),
              .authors = {Author()}};
  if (kind == OldKind::file) {
    state.type = S_ISLNK(state.mode) ? link : file;
    if (state.type == file && state.content.empty()) state.text = "it passed a limit, or could not be read";
  } else if (kind == OldKind::folder) {
    state.type = folder;
  } else if (kind == OldKind::staged || kind >= OldKind::head) {
    state.type = object;
  }
  return state;
}

class Migration {
 public:
  Migration(const std::string& path, Store& store)
      : old_(path, Database::Access::write), store_(store), index_(store.index()) {}

  void run() {
    read_areas();
    read_saves();
    for (auto& [id, area] : areas_) {
      if (area.tree.kind == Tree::Kind::working) convert_working_tree(area);
      if (area.tree.kind == Tree::Kind::repository) convert_git_folder(area);
      if (area.tree.kind == Tree::Kind::elsewhere) convert_elsewhere(area);
    }
    std::vector<Step*> order;
    order.reserve(steps_.size());
    for (auto& [id, step] : steps_) order.push_back(&step);
    std::ranges::stable_sort(order, {}, &Step::time);
    for (Step* step : order) {
      index_.put(*step);
      for (Change& change : changes_[step->id]) {
        if (undone_.contains(step->id)) change.undone_by = step->id;
        if (step->is_reversal()) change.harm = std::min(change.harm, Harm::edit);
        index_.put(change, *step);
      }
    }
    index_.totals().bytes = old_.run("SELECT bytes FROM store");
    index_.totals().damaged = 0;
  }

 private:
  void read_areas() {
    for (Database::Rows row = old_.query("SELECT id, kind, top, version, saved FROM areas"); row.next();) {
      OldArea& area = areas_[row.number(0)];
      area.tree = {.id = row.number(0),
                   .kind = static_cast<Tree::Kind>(row.number(1)),
                   .top = row.text(2),
                   .is_listed = true,
                   .seen = row.number(4)};
      area.version = row.number(3);
      index_.put(area.tree);
    }
    Database::Rows row = old_.query(
        "SELECT area, kind, name, first, last, mode, size, content, object, text FROM entries ORDER BY 1, 2, 3, 4");
    while (row.next()) {
      const auto kind = static_cast<OldKind>(row.number(1));
      OldArea& area = areas_[row.number(0)];
      area.entries.push_back(
          {kind, row.text(2), row.number(3), std::min(row.number(4), area.version), state_from(kind, row)});
      if (kind == OldKind::head) area.heads[row.number(3)] = area.entries.back();
    }
  }

  Id tree_at(const std::string& top, Tree::Kind kind, Time seen) {
    const auto is_it = [&](const auto& each) { return each.second.tree.top == top && each.second.tree.kind == kind; };
    if (const auto found = std::ranges::find_if(areas_, is_it); found != areas_.end()) return found->first;
    if (kind == Tree::Kind::working) return tree_at(top, Tree::Kind::place, seen);
    Tree tree{.kind = kind, .top = top, .seen = seen};
    index_.put(tree);
    areas_[tree.id].tree = tree;
    return tree.id;
  }

  void read_saves() {
    Database::Rows row = old_.query(
        "SELECT id, time, home, command, before_undo, undone, targets, is_exact FROM saves ORDER BY time DESC");
    std::set<Id> homes;
    while (row.next()) {
      Step& step = steps_[row.number(0)];
      step = {.id = row.number(0),
              .time = row.number(1),
              .kind = row.number(4) != 0 ? Step::Kind::undo : Step::Kind::call,
              .home = tree_at(row.text(2), Tree::Kind::working, row.number(1)),
              .command = row.text(3),
              .is_exact = row.number(7) != 0};
      // Nobody has looked since the last call in each place.
      if (homes.insert(step.home).second && !step.is_reversal() && row.number(5) == 0) step.phase = Step::Phase::open;
      if (row.number(5) != 0) undone_.insert(step.id);
      const std::string targets = row.text(6);
      for (const std::string_view target : Split(targets, '\0')) {
        using enum Footprint::Action;
        if (!target.empty())
          step.targets.push_back({std::string(target.substr(1)), target[0] == 'e'   ? edit
                                                                 : target[0] == 'r' ? replace
                                                                                    : remove});
      }
    }
    Database::Rows part = old_.query("SELECT save, area, version FROM parts JOIN saves ON id = save ORDER BY time, id");
    while (part.next()) {
      steps_[part.number(0)].trees.push_back(part.number(1));
      areas_[part.number(1)].saves[part.number(2)] = part.number(0);
      versions_[{part.number(0), part.number(1)}] = part.number(2);
    }
  }

  /// Adds a change for the save after which `version` ended, unless that has expired.
  void add_change(const OldArea& area, std::int64_t version, Change change) {
    if (const auto save = area.saves.upper_bound(version); save != area.saves.begin())
      changes_[std::prev(save)->second].push_back(std::move(change));
  }

  Harm harm_of(const OldArea& area, std::int64_t version, const Change& change) const {
    const State& before = change.before;
    if (before.is_absent() || change.key.kind == Key::Kind::head) return Harm::none;
    if (before.type == State::Type::folder || before.type == State::Type::committed)
      return change.after.is_absent() ? Harm::replaceable : Harm::edit;
    const OldEntry* from = area.head_at(version);
    const OldEntry* to = area.head_at(version + 1);
    const bool has_ended = change.after.is_absent() || change.after.type == State::Type::committed;
    if (!has_ended) return change.key.is_file() && change.after.size < before.size / 2 ? Harm::loss : Harm::edit;
    const bool has_moved_head = from != nullptr && to != nullptr && from->state.object != to->state.object;
    if (change.key.kind <= Key::Kind::staged && (has_moved_head || stashed_.contains({area.tree.id, version})))
      return Harm::edit;
    return change.key.kind == Key::Kind::staged ||
                   (area.tree.kind == Tree::Kind::working && is_build_output(change.key.name))
               ? Harm::replaceable
               : Harm::loss;
  }

  /// `rows` are all that one key had, in order. Between them, a tracked file was as HEAD had it.
  void convert_key(const OldArea& area, const Key& key, const std::vector<OldEntry>& rows) {
    const auto beside = [&](const OldEntry& row, std::int64_t version) {
      const OldEntry* head = area.head_at(version);
      const bool is_tracked =
          key.kind == Key::Kind::staged || row.kind == OldKind::absent ||
          (row.kind == OldKind::file && !row.state.object.empty()) ||
          (row.kind == OldKind::file && version > row.last && head != nullptr && head->first == version);
      if (!is_tracked || head == nullptr || head->state.object.empty()) return State();
      return State{.type = State::Type::committed, .object = head->state.object};
    };
    const auto add = [&](std::int64_t version, State before, State after) {
      Change change{.key = key,
                    .before = std::move(before),
                    .after = std::move(after),
                    .covers_files = key.kind == Key::Kind::head};
      change.harm = harm_of(area, version, change);
      add_change(area, version, std::move(change));
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const OldEntry& row = rows[i];
      const bool follows = i > 0 && rows[i - 1].last == row.first - 1;
      if (row.first > 1) add(row.first - 1, follows ? rows[i - 1].state : beside(row, row.first - 1), row.state);
      if (row.last >= area.version) {
        index_.put(key, row.state);
      } else if (i + 1 == rows.size() || rows[i + 1].first != row.last + 1) {
        add(row.last, row.state, beside(row, row.last + 1));
      }
    }
  }

  void convert_working_tree(const OldArea& area) {
    Id repository = 0;
    for (const OldEntry& entry : area.entries) {
      if (entry.kind == OldKind::stash) stashed_.emplace(area.tree.id, entry.first - 1);
      if (entry.kind != OldKind::git_folder) continue;
      OldArea& folder = areas_[tree_at(entry.name, Tree::Kind::repository, area.tree.seen)];
      folder.tree.worktree = area.tree.id;
      index_.put(folder.tree);
      if (!contains(entry.name, "/worktrees/")) repository = folder.tree.id;
      add_lost_repositories(area, folder);
    }
    std::map<Key, std::vector<OldEntry>> keys;
    for (const OldEntry& entry : area.entries) {
      using enum OldKind;
      if (entry.kind == file || entry.kind == folder || entry.kind == absent)
        keys[{area.tree.id, Key::Kind::file, entry.name}].push_back(entry);
      if (entry.kind == staged) keys[{area.tree.id, Key::Kind::staged, entry.name}].push_back(entry);
      if (entry.kind == head) keys[{area.tree.id, Key::Kind::head, ""}].push_back(entry);
      if (entry.kind == branch) keys[{repository, Key::Kind::ref, "refs/heads/" + entry.name}].push_back(entry);
      if (entry.kind == stash) keys[{repository, Key::Kind::stash, entry.name}].push_back(entry);
    }
    for (auto& [key, rows] : keys) {
      std::ranges::sort(rows, {}, &OldEntry::first);
      if (key.tree != 0) convert_key(area, key, rows);
    }
  }

  /// Where HEAD lost its commit, the repository was removed.
  void add_lost_repositories(const OldArea& area, const OldArea& folder) {
    for (const auto& [first, head] : area.heads) {
      const OldEntry* next = head.last < area.version ? area.head_at(head.last + 1) : &head;
      const auto save = area.saves.find(head.last);
      if (head.state.object.empty() || (next != nullptr && !next->state.object.empty()) || save == area.saves.end())
        continue;
      const auto version = versions_.find({save->second, folder.tree.id});
      if (version == versions_.end()) continue;
      changes_[save->second].push_back(
          {.key = {folder.tree.id}, .before = archive_of(folder, version->second), .harm = Harm::loss});
    }
  }

  State archive_of(const OldArea& folder, std::int64_t version) {
    std::vector<Member> members;
    for (const OldEntry& entry : folder.entries) {
      if (entry.first <= version && version <= entry.last && !entry.state.is_absent() &&
          !is_within(entry.name, "objects") && !is_git_setting(entry.name))
        members.push_back({entry.name, entry.state});
    }
    std::ranges::sort(members, {}, &Member::name);
    return {.type = State::Type::git_folder,
            .mode = S_IFDIR | 0755,
            .content = store_.contents().keep(packed(members)),
            .authors = {Author()}};
  }

  void convert_git_folder(const OldArea& area) {
    std::map<std::string, std::vector<OldEntry>> settings;
    for (const OldEntry& entry : area.entries) {
      if (entry.kind != OldKind::file) continue;
      if (is_git_setting(entry.name)) settings[entry.name].push_back(entry);
      if (!is_within(entry.name, "objects") || entry.state.content.empty()) continue;
      const std::string kept = join(store_.objects_folder(area.tree.id), entry.name);
      if (const auto bytes = status_of(kept) ? std::nullopt : store_.contents().read(entry.state.content))
        write_private_file(kept, *bytes);
    }
    for (const auto& [name, rows] : settings) convert_key(area, {area.tree.id, Key::Kind::file, name}, rows);
    if (area.version != 0) index_.put(Key{area.tree.id}, archive_of(area, area.version));
  }

  /// A snapshot held only what its own call named, so the end of a row says nothing.
  void convert_elsewhere(const OldArea& area) {
    for (std::size_t i = 0; i < area.entries.size(); ++i) {
      const OldEntry& row = area.entries[i];
      if (row.state.is_absent()) continue;
      const Key key{area.tree.id, Key::Kind::file, row.name};
      const bool is_last = i + 1 == area.entries.size() || area.entries[i + 1].name != row.name;
      if (is_last && status_of("/" + row.name)) {
        index_.put(key, row.state);
        continue;
      }
      Change change{.key = key, .before = row.state, .after = is_last ? State() : area.entries[i + 1].state};
      change.harm = harm_of(area, row.last, change);
      add_change(area, row.last, std::move(change));
    }
  }

  Database old_;
  Store& store_;
  Index& index_;
  std::map<Id, OldArea> areas_;
  std::map<Id, Step> steps_;
  std::map<Id, std::vector<Change>> changes_;
  std::set<Id> undone_;
  /// By save and area.
  std::map<std::pair<Id, Id>, std::int64_t> versions_;
  /// Each area, with the versions after which a stash was made.
  std::set<std::pair<Id, std::int64_t>> stashed_;
};

}  // namespace

std::string set_aside_first_format(const std::string& folder) {
  const std::string index = Tables::index_file(folder);
  std::string aside = folder + "/index-1.sqlite";
  if (status_of(aside)) return aside;
  if (status_of(Tables::journal_file(folder)) || !status_of(index)) return {};
  // Opening it rolls back what a killed process left.
  if (Database(index, Database::Access::write).run("PRAGMA user_version") != 1) return {};
  if (std::rename(index.c_str(), aside.c_str()) != 0) fail_at(index);
  Tables::discard_index(folder);
  return aside;
}

void migrate(const std::string& old_index, Store& store) {
  try {
    if (store.index().totals().last_tree == 0) Migration(old_index, store).run();
  } catch (const DamagedIndex&) {
    store.index().totals().damaged = time_now();
  }
  store.commit();
  sync_files({Tables::journal_file(store.folder())});
  unlink(old_index.c_str());
}

}  // namespace argvet::saves
