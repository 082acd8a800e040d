#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "saves/timeline/file_changes.hpp"
#include "saves/timeline/file_listing.hpp"
#include "saves/timeline/receipts.hpp"
#include "saves/timeline/sqlite_files.hpp"
#include "saves/timeline/view.hpp"

// The stamps tell which files have changed, and git which of those need a copy.
namespace argvet::saves {
namespace {

using Ground = inventory::Walk::Ground;

/// Past this many changed names, git is quicker on the whole tree.
constexpr std::size_t kMostNamesForGit = 200;
/// After git has failed or been too slow, what changes is copied without it for this long.
constexpr Time kRestFromGit = 2 * kMinute;

/// Whether it stands for a folder whose files have no stamps.
bool is_closed(const State& state) { return S_ISDIR(state.mode) && state.type != State::Type::folder; }

/// git's copy of such a database lacks them.
bool has_logged_rows(const std::string& path) {
  return status_of(path + "-wal").value_or(FileStatus()).size > 0 && is_sqlite_file(path);
}

class FileLook {
 public:
  FileLook(View& view, std::uint64_t git_stamp, const LookContext& context)
      : view_(view), git_stamp_(git_stamp), context_(context), listing_(view, context) {}

  std::vector<Change> run(Entries& known) {
    const bool has_stamps = view_.tree.kind == Tree::Kind::working;
    former_.stamps = view_.stamps;
    if (has_stamps) scan(view_.roots, [&](const std::string& folder) { return former_.stamps.has_entered(folder); });
    for (const std::string& root : view_.roots)
      view_.entries.merge(context_.store.index().entries(view_.tree.id, root));
    known = view_.entries;
    former_.tree = view_.tree;
    former_.entries = view_.entries;

    find_suspects();
    list();
    if (has_stamps) scan_new_folders();
    for (const std::string& name : subjects()) settle(name);
    copy();
    take_git_entries();
    return changes_between(former_, view_, listing_, settled_, missing_);
  }

 private:
  std::string path_of(std::string_view name) const { return join(view_.tree.top, name); }
  Key file_key(const std::string& name) const { return {view_.tree.id, Key::Kind::file, name}; }
  const State* known(std::string_view name) const { return former_.entry(Key::Kind::file, name); }

  void scan(NameSet& roots, const Stamps::FolderTest& enters) {
    if (!view_.stamps.scan(view_.tree.top, roots, enters, context_.listing_deadline, changed_)) view_.is_late = true;
  }

  /// Nothing if a link has taken the place of a folder above it.
  std::optional<FileStatus> status_at(const std::string& name) const {
    const std::string path = path_of(name);
    const bool is_there = view_.stamps.covers(name)
                              ? view_.stamps.find(name) != nullptr
                              : context_.inventory.workspace().real_path(parent_of(path)) == parent_of(path);
    const std::optional<FileStatus> status = is_there ? status_of(path) : std::nullopt;
    return status && status->entry != Workspace::Entry::other ? status : std::nullopt;
  }

  /// The database that `name` is a side file of, or else empty.
  std::string database_beside(std::string_view name) const {
    const std::string main(without_side_ending(name));
    const State* state = main.empty() ? nullptr : known(main);
    const bool is_known = state != nullptr && state->type == State::Type::database;
    return is_known || (!main.empty() && is_sqlite_file(path_of(main))) ? main : "";
  }

  /// The folder above `name` whose files have no stamps, by what was known. Else empty.
  std::string closed_above(std::string_view name) const {
    for (name = folder_of(name); !name.empty(); name = folder_of(name)) {
      if (const State* state = known(name); state != nullptr && is_closed(*state)) return std::string(name);
    }
    return {};
  }

  /// For an entry that the stamps do not vouch for.
  bool may_have_changed(const std::string& name, const State& state) const {
    const std::optional<FileStatus> status = status_at(name);
    if (!status || state.is_absent()) return status.has_value() || !context_.watched.at(path_of(name));
    if (state.type == State::Type::data_folder)
      return !state.is_settled || stamp_of(members_of(path_of(name)).value_or(std::vector<Member>())) != state.stamp;
    if (S_ISDIR(state.mode)) return status->mode != state.mode;
    const bool is_database = state.type == State::Type::database;
    return !state.is_settled ||
           state.stamp != (is_database ? database_stamp(path_of(name), *status) : stamp_of(*status));
  }

  void find_suspects() {
    for (const std::string& name : changed_) suspect(name);
    for (const auto& [key, state] : former_.entries) {
      if (!key.is_file()) continue;
      const bool is_in_reach = is_in(key.name, view_.roots);
      if (!is_in_reach && state.type != State::Type::data_folder) continue;
      const bool has_stamp = former_.stamps.covers(key.name) && view_.stamps.covers(key.name) && !state.is_absent();
      if ((state.is_unlisted && view_.is_whole()) ||
          (state.type == State::Type::skipped && state.text == reason::kLate))
        for_git_.insert(key.name);
      if (((!has_stamp || state.is_database()) && may_have_changed(key.name, state)) ||
          !context_.store.contents().has(state))
        rechecked_.insert(key.name);
    }
    for (const auto& [path, action] : context_.targets.all()) {
      if (is_below(path, view_.tree.top)) add_target(std::string(relative_to(view_.tree.top, path)), action);
    }
  }

  void suspect(const std::string& name) {
    const std::string_view last = base_name(name);
    const State* state = known(name);
    const Stamps::File* file = view_.stamps.find(name);
    const bool is_folder = file != nullptr && S_ISDIR(file->mode);
    const bool stays_closed = state != nullptr && is_folder && is_closed(*state) &&
                              (state->worth >= State::Worth::cache || state->type == State::Type::data_folder ||
                               (state->type == State::Type::nested && status_of(path_of(name) + "/.git")));
    if (is_one_of(last, ".gitignore|.gitattributes")) has_new_rules_ = true;
    if (const std::string database = database_beside(name); !database.empty()) {
      rechecked_.insert(database);
    } else if ((last == ".git" || is_data_folder_marker(last)) && last != name) {
      for_git_.emplace(folder_of(name));
    } else if (file != nullptr && !stays_closed && name != ".git") {
      // A call that names one file does not wait for git.
      const bool is_single = !view_.is_whole() && view_.roots.contains(name) && !is_folder;
      if (!is_single) for_git_.insert(name);
    }
  }

  /// What a call names is saved even where nothing else is.
  void add_target(const std::string& name, Footprint::Action action) {
    if (!is_in(name, view_.roots) || is_within(name, ".git")) return;
    const State* state = known(name);
    const std::string closed = state != nullptr && is_closed(*state) ? name : closed_above(name);
    const State* around = known(closed);
    if (around != nullptr && (around->type != State::Type::skipped || around->worth == State::Worth::other_tools)) {
      if (around->type == State::Type::data_folder || view_.tree.kind == Tree::Kind::working) return;
    }
    const std::optional<FileStatus> status = status_at(name);
    const bool is_folder = status && S_ISDIR(status->mode);
    if (action == Footprint::Action::mention &&
        (view_.tree.kind == Tree::Kind::working || (is_folder && state == nullptr)))
      return;
    if (around != nullptr && is_folder && action >= Footprint::Action::move && view_.tree.kind == Tree::Kind::working) {
      if (around->worth < State::Worth::cache) for_git_.insert(closed);
      if (around->is_generated()) return;
    }
    named_.insert(name);
  }

  void list() {
    Tree& tree = view_.tree;
    const bool has_git = view_.git != nullptr;
    const bool is_resting = tree.git_failed != 0 && std::abs(time_now() - tree.git_failed) < kRestFromGit;
    const bool is_outdated = git_stamp_ != tree.git_stamp || !tree.is_listed || !former_.stamps.has_entered("");
    const bool wants_all = view_.is_whole() && (is_outdated || has_new_rules_ || for_git_.size() > kMostNamesForGit);
    std::erase_if(for_git_, [&](const std::string& name) { return is_in(folder_of(name), for_git_); });
    bool is_answered = false;
    if (tree.kind == Tree::Kind::working && has_git && !is_resting) {
      is_answered = wants_all ? listing_.add_tree() : for_git_.empty() || listing_.add_from_git(for_git_);
    }
    const bool is_broken = has_git && !tree.is_listed && !is_answered && !contains(tree.git_failure, "too long");
    if (tree.kind == Tree::Kind::working && wants_all && (!has_git || (is_broken && !is_resting))) {
      listing_.add_folder_without_git();
      is_answered = true;
    }
    if (wants_all && is_answered) {
      tree.is_listed = true;
      tree.git_stamp = has_git && !listing_.git_entries ? 0 : git_stamp_;
    }
    for (const std::string& name : is_answered ? NameSet() : for_git_) {
      if (!former_.stamps.has_entered(name) || !has_git) walk(name, Ground::project_without_git);
    }
    for (const std::string& name : named_) {
      if (!is_vouched_for(name)) walk(name, Ground::outside_any_tree);
    }
    if (view_.is_whole() && status_of(path_of(".git")).value_or(FileStatus()).entry == Workspace::Entry::file &&
        known(".git") == nullptr) {
      rechecked_.insert(".git");
    }
  }

  /// Whether the stamps and git's listing together tell what is at `name`.
  bool is_vouched_for(const std::string& name) const {
    if (!view_.tree.is_listed || listing_.files.contains(name)) {
      const auto listed = listing_.files.find(name);
      return listed != listing_.files.end() &&
             (listed->second.type != State::Type::skipped || S_ISDIR(listed->second.mode));
    }
    for (std::string_view folder = folder_of(name); !folder.empty(); folder = folder_of(folder)) {
      const auto listed = listing_.files.find(std::string(folder));
      if (listed != listing_.files.end() && is_closed(listed->second))
        return listed->second.type != State::Type::skipped;
    }
    return view_.tree.kind == Tree::Kind::working &&
           (closed_above(name).empty() || listing_.has_asked_about(closed_above(name)));
  }

  void walk(const std::string& name, Ground ground) {
    rechecked_.insert(name);
    if (status_at(name)) listing_.add_walked(name, ground);
    walked_.insert(name);
  }

  void scan_new_folders() {
    for (const auto& [name, state] : listing_.files) {
      if (is_closed(state)) view_.stamps.leave(name);
    }
    const auto enters = [&](const std::string& name) {
      if (const auto listed = listing_.files.find(name); listed != listing_.files.end())
        return !is_closed(listed->second);
      if (listing_.has_asked_about(name)) return true;
      const State* state = known(name);
      if (state != nullptr || view_.tree.is_listed) return state == nullptr || !is_closed(*state);
      return !is_cache(base_name(name)) && !is_tool_state(base_name(name)) && !status_of(path_of(name) + "/.git");
    };
    NameSet fresh;
    for (const std::string& name : view_.stamps.folders_not_entered(view_.roots)) {
      if (enters(name)) fresh.insert(name);
    }
    const NameSet earlier = changed_;
    // What a folder held before it had stamps is not known to be new.
    for (const std::string& name : fresh) {
      if (const Stamps::File* old = former_.stamps.find(name); old != nullptr && S_ISDIR(old->mode))
        changed_.erase(name);
    }
    if (!view_.stamps.enter(view_.tree.top, fresh, enters, context_.scanning_deadline, changed_)) view_.is_late = true;
    changed_.insert(earlier.begin(), earlier.end());
  }

  NameSet subjects() const {
    NameSet names = changed_;
    names.insert(rechecked_.begin(), rechecked_.end());
    names.insert(listing_.edited.begin(), listing_.edited.end());
    for (const auto& [name, state] : listing_.files) {
      names.insert(name);
      if (std::string database = database_beside(name); !database.empty()) names.insert(std::move(database));
    }
    for (const auto& [key, state] : former_.entries) {
      if (key.is_file() && (listing_.has_asked_about(key.name) || is_in(key.name, walked_))) names.insert(key.name);
    }
    return names;
  }

  /// The folder above `name` whose files have no stamps now, or null. Folders are settled before what they hold.
  const State* closed_around(std::string_view name) const {
    for (name = folder_of(name); !name.empty(); name = folder_of(name)) {
      if (const State* state = view_.entry(Key::Kind::file, name); state != nullptr && is_closed(*state)) return state;
    }
    return nullptr;
  }

  /// For what is there and was not listed. Nothing if it needs no entry.
  std::optional<State> unlisted_state(const std::string& name, const FileStatus& status, const State* old) const {
    State state = state_from(path_of(name), status, moment_);
    const State* closed = closed_around(name);
    if (closed != nullptr &&
        (old == nullptr || (old->is_generated() && !old->is_deliberate) || (!old->is_deliberate && !is_precious(name))))
      return std::nullopt;
    if (S_ISDIR(status.mode)) {
      if (old == nullptr || !S_ISDIR(old->mode) || (listing_.has_asked_about(name) && closed == nullptr))
        return std::nullopt;
      state.type = old->type;
      state.text = old->text;
    } else if (listing_.is_committed(name) && !has_logged_rows(path_of(name))) {
      return std::nullopt;
    }
    const bool is_known = old != nullptr && !old->is_absent();
    state.worth = is_known ? old->worth : worth_of(name, is_litter(base_name(name)));
    state.is_filtered = is_known && old->is_filtered;
    if (state.is_filtered && state.stamp == old->stamp) state.object = old->object;
    state.is_unlisted = view_.git != nullptr && closed == nullptr && name != ".git" &&
                        !listing_.has_asked_about(name) && (!is_known || old->is_unlisted || state.stamp != old->stamp);
    return state;
  }

  /// For a file that is missing. Its removal is then uncommitted work, and has an author.
  bool may_be_tracked(const std::string& name) const {
    if (view_.git == nullptr || listing_.has_asked_about(name)) return listing_.edited.contains(name);
    const State before = former_.state_of(Key::Kind::file, name).value_or(State());
    return before.type == State::Type::committed ||
           (before.is_absent() ? !before.authors.empty() : !view_.is_whole() && !before.is_folder());
  }

  /// Gives the name its entry, or takes that away.
  void settle(const std::string& name) {
    const State* old = known(name);
    const State* closed = closed_around(name);
    const auto listed = listing_.files.find(name);
    const bool is_someone_elses =
        (closed != nullptr && closed->type != State::Type::skipped) || is_within(name, kReceiptName);
    std::optional<State> state;
    if (is_someone_elses || !database_beside(name).empty()) {
      view_.entries.erase(file_key(name));
      return;
    }
    if (listed != listing_.files.end()) {
      state = listed->second;
      if (closed != nullptr && !state->is_archive())
        state->worth = std::min(closed->worth, worth_of(name, closed->is_generated()));
      if (state->type == State::Type::skipped && !S_ISDIR(state->mode) && named_.contains(name))
        state->type = State::Type::file;
    } else if (const std::optional<FileStatus> status = status_at(name)) {
      state = unlisted_state(name, *status, old);
    } else {
      missing_.insert(name);
      if ((!view_.stamps.covers(name) && context_.watched.at(path_of(name))) || may_be_tracked(name)) state.emplace();
    }
    settled_.push_back(name);
    if (!state) {
      view_.entries.erase(file_key(name));
      return;
    }
    if (old != nullptr) inherit(name, *state, *old);
    view_.entries[file_key(name)] = *std::move(state);
  }

  /// Takes over the copy, if the file is still the same.
  void inherit(const std::string& name, State& state, const State& old) const {
    state.authors = old.authors;
    state.is_deliberate = old.is_deliberate && !state.is_absent();
    const bool is_alike = old.needs_copy() && state.needs_copy() && old.is_archive() == state.is_archive();
    const bool is_same = old.is_database() ? !may_have_changed(name, old) : old.is_settled && old.stamp == state.stamp;
    if (!is_alike || !is_same || !context_.store.contents().has(old)) return;
    std::tie(state.type, state.size, state.content, state.stamp, state.is_settled) =
        std::tie(old.type, old.size, old.content, old.stamp, old.is_settled);
  }

  void copy() {
    using Rank = std::tuple<bool, State::Worth, bool, std::int64_t, std::string>;
    std::vector<Rank> order;
    for (const auto& [key, state] : view_.entries) {
      if (!state.needs_copy()) continue;
      if (!state.content.empty()) {
        context_.copier.count(state);
      } else if (is_in(key.name, view_.roots) || state.is_archive()) {
        const bool is_named = context_.targets.around(path_of(key.name)) > Footprint::Action::mention;
        order.emplace_back(!is_named, state.worth, !state.object.empty(), state.size, key.name);
      }
    }
    std::ranges::sort(order);
    for (const auto& [is_unnamed, worth, is_in_git, size, name] : order) {
      State& state = view_.entries[file_key(name)];
      const std::string path = path_of(name);
      if (!state.is_archive()) {
        state.type = size > 0 && is_sqlite_file(path) ? State::Type::database : State::Type::file;
        if (state.is_database()) state.stamp = database_stamp(path, status_of(path).value_or(FileStatus()));
        context_.copier.copy_file(path, state, !is_unnamed);
      } else if (std::optional<std::vector<Member>> members = members_of(path)) {
        const State* old = known(name);
        context_.copier.copy_folder(path, *std::move(members), state, old != nullptr ? *old : State(), !is_unnamed);
      } else {
        state.text = reason::kUnreadable;
      }
    }
  }

  void take_git_entries() {
    if (!listing_.git_entries) return;
    std::erase_if(view_.entries, [](const auto& entry) { return !entry.first.is_file(); });
    for (auto& [key, state] : *listing_.git_entries) {
      if (const State* old = former_.entry(key.kind, key.name)) state.authors = old->authors;
      view_.entries[key] = state;
    }
  }

  View& view_;
  View former_;
  std::uint64_t git_stamp_;
  const LookContext& context_;
  FileListing listing_;
  Time moment_ = time_now();
  /// By their stamps.
  NameSet changed_;
  /// To be listed by git; to be looked at without it; and of those, the ones that a call names.
  NameSet for_git_;
  NameSet rechecked_;
  NameSet named_;
  NameSet walked_;
  NameSet missing_;
  std::vector<std::string> settled_;
  bool has_new_rules_ = false;
};

}  // namespace

std::vector<Change> look_at_files(View& view, Entries& known, std::uint64_t git_stamp, const LookContext& context) {
  return FileLook(view, git_stamp, context).run(known);
}

}  // namespace argvet::saves
