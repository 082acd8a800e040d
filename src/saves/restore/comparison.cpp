#include "saves/restore/comparison.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "paths/paths.hpp"
#include "saves/restore/damage.hpp"

namespace argvet::saves {
namespace {

using enum Entry::Kind;
using Harm = Footprint::Target::Harm;

constexpr Time kUsualCallTime = 30 * kSecond;
constexpr Time kLongCallTime = 3600 * kSecond;

std::string commit_of(const Snapshot& snapshot) { return snapshot.head() == nullptr ? "" : snapshot.head()->object; }

bool has_same(const Snapshot& snapshot, const Entry& entry) {
  const Entry* other = snapshot.find(entry.kind, entry.name);
  return other != nullptr && other->object == entry.object;
}

}  // namespace

Comparison::Comparison(Store& store, Present& present, const Save& save, const Part& part)
    : store_(store),
      present_(present),
      save_(save),
      top_(part.area.top),
      is_tree_(part.area.kind == Area::Kind::tree),
      saved_(store.index().snapshot(part.area, part.version)) {
  if (is_tree_ && part.version < part.area.version) later_ = store.index().snapshot(part.area, part.version + 1);
}

const Snapshot& Comparison::now() { return is_tree_ ? present_.snapshot() : saved_; }
const Snapshot& Comparison::next() { return later_ ? *later_ : now(); }

std::optional<std::string> Comparison::saved_bytes(const Entry& entry) const {
  return entry.is_link() ? entry.text : store_.contents().read(entry, kMostComparedBytes);
}

/// Nothing if the file was missing after the call.
std::optional<std::string> Comparison::next_bytes(const std::string& name) {
  const Entry* entry = later_ ? later_->find(file, name) : nullptr;
  if (std::optional<std::string> bytes = entry == nullptr ? std::nullopt : saved_bytes(*entry)) return bytes;
  if (!later_ || entry != nullptr || later_->covers(left_out, name) || later_->covers(nested, name) ||
      later_->covers(output, name)) {
    return bytes_or_target(join(top_, name));
  }
  return later_->find(absent, name) != nullptr ? std::nullopt : present_.bytes_in(commit_of(*later_), name);
}

bool Comparison::is_known_target(const Entry& entry, Harm harm) const {
  return std::ranges::any_of(save_.targets, [&, path = path_of(entry)](const Footprint::Target& target) {
    return target.harm == harm && target.path == path;
  });
}

bool Comparison::is_late(const Entry* after) const {
  return after != nullptr && after->changed > save_.time + kUsualCallTime;
}

bool Comparison::is_later_work(const Entry* after) const {
  if (!save_.is_exact || !is_tree_ || !is_late(after)) return false;
  return std::ranges::none_of(save_.targets, [path = path_of(*after)](const Footprint::Target& target) {
    return is_within(path, target.path);
  });
}

/// Whether the call committed or stashed these bytes.
bool Comparison::went_to_git(const std::string& name, const std::string& bytes) {
  if (!new_commits_) {
    new_commits_.emplace();
    for (const Entry& tip : next().entries()) {
      if (tip.kind < head || tip.object.empty() || has_same(saved_, tip)) continue;
      new_commits_->insert(tip.object);
      // A stash keeps the index in its second parent, and untracked files in its third.
      if (tip.kind == stash) new_commits_->insert({tip.object + "^2", tip.object + "^3"});
    }
  }
  return std::ranges::any_of(*new_commits_,
                             [&](const std::string& commit) { return present_.bytes_in(commit, name) == bytes; });
}

const std::set<std::string>& Comparison::new_contents(std::int64_t size) {
  if (!new_files_) {
    new_files_.emplace();
    for (const Entry& entry : is_tree_ ? next().all(file) : std::span<const Entry>()) {
      const Entry* old = saved_.find(file, entry.name);
      if (entry.is_regular() && (old == nullptr || old->changed != entry.changed))
        (*new_files_)[entry.size].unread.push_back(entry);
    }
  }
  NewFiles& files = (*new_files_)[size];
  for (Entry& entry : std::exchange(files.unread, {})) {
    if (!later_) Contents::identify(path_of(entry), entry, size);
    files.contents.insert(entry.content);
  }
  return files.contents;
}

std::optional<Loss::Weight> Comparison::weigh_file(const Entry& saved) {
  const std::string path = path_of(saved);
  const Entry* after = is_tree_ ? next().find(file, saved.name) : &saved;
  if ((later_ && after != nullptr && after->same_as(saved)) || is_as_saved(path, saved)) return std::nullopt;
  if (is_later_work(after)) return Weight::incidental;
  const std::optional<std::string> before = saved_bytes(saved);
  const auto status = status_of(path);
  if (!before) {
    const bool is_ruined = !status || status->st_size <= saved.size / 2 || !saved.content.empty();
    const bool by_call = !later_ || after == nullptr || after->size <= saved.size / 2;
    return is_ruined && by_call ? std::optional(Weight::lost) : std::nullopt;
  }

  const std::optional<std::string> then = next_bytes(saved.name);
  const std::optional<std::string> at_present = later_ ? bytes_or_target(path) : then;
  if (then == before) {
    const bool has_other_mode = after != nullptr && (!later_ || after->mode != saved.mode);
    return has_other_mode && at_present == before ? std::optional(is_late(after) ? Weight::incidental : Weight::changed)
                                                  : std::nullopt;
  }
  const bool is_clean = then && after == nullptr;
  if (after == nullptr && went_to_git(saved.name, *before)) return std::nullopt;
  Damage damage = then ? damage_between(*before, *then) : Damage::half_lost;
  if (is_clean && commit_of(next()) == commit_of(saved_)) {
    // Work that only took lines away is lost too when git's version comes back.
    damage = Damage::half_lost;
  } else if (damage == Damage::only_added || (is_clean && damage == Damage::rearranged)) {
    return std::nullopt;
  }
  if (at_present != then) {
    // Somebody has worked on it since.
    const bool is_back = at_present && damage_between(*before, *at_present) == Damage::only_added;
    if (damage != Damage::half_lost || is_back) return std::nullopt;
  }
  if (new_contents(saved.size).contains(saved.content)) return Weight::changed;
  if (is_tree_ && is_build_output(saved.name)) return Weight::changed;
  // No later save says what the call did to a file outside the tree.
  if (!is_tree_ && status && changed_at(*status) > save_.time + kLongCallTime) return Weight::incidental;
  const bool is_replaced = is_known_target(saved, Harm::replace) || save_.before_undo;
  if (damage == Damage::half_lost || (damage == Damage::some_lost && is_replaced)) return Weight::lost;
  if (is_replaced || is_known_target(saved, Harm::edit)) return Weight::changed;
  return contains(*before, '\0') || is_late(after) ? Weight::incidental : Weight::changed;
}

std::optional<Loss::Weight> Comparison::weigh_staged(const Entry& saved) {
  if (saved.object.empty() || has_same(next(), saved) || has_same(now(), saved)) return std::nullopt;
  const Entry* committed = present_.files_of(commit_of(next())).find(file, saved.name);
  if (committed != nullptr && committed->object == saved.object) return std::nullopt;
  const std::optional<std::string> before = store_.contents().read(saved, kMostComparedBytes);
  if (before && went_to_git(saved.name, *before)) return std::nullopt;

  const std::optional<std::string> then = next_bytes(saved.name);
  const Entry* on_disk = saved_.find(file, saved.name);
  const bool is_file_kept = on_disk != nullptr && then && then == saved_bytes(*on_disk);
  const Entry* successor = next().find(staged, saved.name);
  const bool is_restaged = successor != nullptr && !successor->object.empty();
  if (is_file_kept && !is_restaged && next().find(file, saved.name) == nullptr &&
      commit_of(next()) != commit_of(saved_)) {
    return std::nullopt;  // A later version was committed.
  }
  const bool is_in_file = before && then && damage_between(*before, *then) == Damage::only_added;
  return is_in_file || is_restaged ? Weight::changed : Weight::lost;
}

bool Comparison::was_clean(const std::string& name) const {
  return saved_.find(file, name) == nullptr && saved_.find(absent, name) == nullptr;
}

void Comparison::find_removed_commits() {
  const bool has_no_commit = commit_of(next()).empty();
  if (commit_of(saved_).empty() || (!has_no_commit && next().all(absent).empty())) return;
  for (const Entry& entry : present_.files_of(commit_of(saved_)).entries()) {
    const bool was_removed =
        has_no_commit ? next().find(file, entry.name) == nullptr : next().find(absent, entry.name) != nullptr;
    if (!was_removed || !was_clean(entry.name)) continue;
    if (const auto status = status_of(path_of(entry)); status && !S_ISDIR(status->st_mode)) continue;
    const std::set<std::string>& candidates = new_contents(entry.size);
    const bool has_moved =
        !candidates.empty() &&
        candidates.contains(digest_of_bytes(present_.bytes_in(commit_of(saved_), entry.name).value_or("")));
    add(Loss::Kind::committed_file, has_moved ? Weight::changed : Weight::lost, entry);
  }
}

/// git still has these, so they never count as lost.
void Comparison::find_overwritten_commits() {
  const std::string commit = commit_of(saved_);
  if (commit.empty() || commit != commit_of(next()) || save_.before_undo) return;
  for (const Entry& after : next().all(file)) {
    if (after.object.empty() || !was_clean(after.name) || is_later_work(&after)) continue;
    const bool is_named = is_known_target(after, Harm::replace);
    if (!is_named && after.size > 0 && is_known_target(after, Harm::edit)) continue;
    const Entry* entry = present_.files_of(commit).find(file, after.name);
    const std::optional<std::string>& before = present_.bytes_in(commit, after.name);
    const std::optional<std::string> then = next_bytes(after.name);
    if (entry != nullptr && before && then && then == bytes_or_target(path_of(after)) &&
        damage_between(*before, *then) >= (is_named ? Damage::some_lost : Damage::half_lost)) {
      add(Loss::Kind::committed_file, is_named || !is_late(&after) ? Weight::changed : Weight::incidental, *entry);
    }
  }
}

/// `git rm` takes a file out of the index too.
void Comparison::add_staged_removals() {
  std::vector<std::string> names;
  for (const Loss& loss : losses_) {
    if (loss.kind == Loss::Kind::file || loss.kind == Loss::Kind::committed_file) names.push_back(loss.entry.name);
  }
  for (const std::string& name : names) {
    const Entry* removal = now().find(staged, name);
    if (removal == nullptr || !removal->object.empty() || saved_.find(staged, name) != nullptr) continue;
    if (const Entry* entry = present_.files_of(commit_of(saved_)).find(file, name)) {
      add(Loss::Kind::staged, Weight::changed, *entry);
    }
  }
}

void Comparison::add_folders(bool of_call) {
  for (const Entry& entry : saved_.all(folder)) {
    const bool was_removed = !of_call || !later_ || later_->find(folder, entry.name) == nullptr;
    if (was_removed && !status_of(path_of(entry))) add(Loss::Kind::folder, Weight::changed, entry);
  }
}

/// Returns whether the repository is gone, or an empty one stands in its place.
bool Comparison::add_repository() {
  const auto is_ruin = [&](const Snapshot& snapshot) {
    return snapshot.head() == nullptr ||
           (!commit_of(saved_).empty() && commit_of(snapshot).empty() && snapshot.all(branch).empty());
  };
  if (saved_.head() == nullptr || !is_ruin(now())) return false;
  if (!is_ruin(next())) return true;
  for (const Entry& entry : saved_.all(git_folder)) {
    const bool is_shared = saved_.all(git_folder).size() > 1 && status_of(join(entry.name, "objects"));
    if (!is_shared) add(Loss::Kind::repository, Weight::lost, entry);
  }
  return true;
}

void Comparison::add_moved(const Entry& tip, const std::string& moved_to) {
  if (tip.object.empty() || moved_to == tip.object || present_.is_ancestor(tip.object, moved_to)) return;
  add(Loss::Kind::moved_branch, present_.is_reachable(tip.object) ? Weight::changed : Weight::lost, tip);
}

/// Whether the call put all the stash's changes in the tree, as `git stash pop` does.
bool Comparison::was_applied(const Entry& entry) {
  const auto names = git::attempt([&] { return present_.git().differences(entry.object + "^", entry.object); });
  bool has_any = false;
  const auto has_changed = [&](std::string_view name) {
    const Entry* before = saved_.find(file, name);
    const Entry* after = next().find(file, name);
    has_any = true;
    return after != nullptr ? before == nullptr || before->changed != after->changed : next().covers(absent, name);
  };
  if (!names) return false;
  for (const git::Difference& each : *names) {
    if (!has_changed(each.path)) return false;
  }
  const auto is_back = [&](const Entry& untracked) { return has_changed(untracked.name); };
  return std::ranges::all_of(present_.files_of(entry.object + "^3").entries(), is_back) && has_any;
}

/// The refs that had changed by `after`, and are not back.
void Comparison::add_refs(const Snapshot& after) {
  for (const Entry& tip : saved_.all(branch)) {
    if (has_same(after, tip)) continue;
    if (const Entry* moved = now().find(branch, tip.name)) {
      const Entry* then = after.find(branch, tip.name);
      if (then == nullptr || !present_.is_ancestor(tip.object, then->object)) add_moved(tip, moved->object);
    } else if (after.find(branch, tip.name) == nullptr) {
      const bool is_merged = present_.is_ancestor(tip.object, commit_of(after));
      add(Loss::Kind::branch, is_merged ? Weight::changed : Weight::lost, tip);
    }
  }
  if (const Entry* tip = saved_.head(); tip != nullptr && tip->text.empty() && !has_same(after, *tip) &&
                                        !present_.is_ancestor(tip->object, commit_of(after))) {
    add_moved(*tip, commit_of(now()));
  }
  std::vector<Entry> stashes(saved_.all(stash).begin(), saved_.all(stash).end());
  std::ranges::sort(stashes, {}, &Entry::size);
  for (const Entry& entry : stashes) {
    if (has_same(after, entry) || has_same(now(), entry)) continue;
    add(Loss::Kind::stash, was_applied(entry) ? Weight::changed : Weight::lost, entry);
  }
}

std::vector<Loss> Comparison::losses_of_call(bool with_overwritten_commits) {
  for (const Entry& entry : saved_.all(file)) {
    if (const auto weight = weigh_file(entry)) add(Loss::Kind::file, *weight, entry);
  }
  if (is_tree_ && !add_repository()) {
    for (const Entry& entry : saved_.all(staged)) {
      if (const auto weight = weigh_staged(entry)) add(Loss::Kind::staged, *weight, entry);
    }
    find_removed_commits();
    add_refs(next());
    if (with_overwritten_commits) find_overwritten_commits();
    add_staged_removals();
  }
  // Stashing takes folders away too.
  if (!losses_.empty() || !is_tree_ || next().all(stash).size() <= saved_.all(stash).size()) add_folders(true);
  return std::move(losses_);
}

std::vector<Loss> Comparison::all_differences(bool across_branches) {
  later_.reset();
  add_folders(false);
  for (const Entry& entry : saved_.all(file)) {
    if (!is_as_saved(path_of(entry), entry)) add(Loss::Kind::file, Weight::lost, entry);
  }
  if (!is_tree_ || add_repository() || saved_.head() == nullptr) return std::move(losses_);

  const Snapshot& committed_now = present_.files_of(commit_of(now()));
  for (const Entry& entry : saved_.all(staged)) {
    const Entry* committed = committed_now.find(file, entry.name);
    const bool is_committed =
        committed != nullptr && committed->object == entry.object && !now().covers(staged, entry.name);
    if (!entry.object.empty() && !is_committed && !has_same(now(), entry)) add(Loss::Kind::staged, Weight::lost, entry);
  }
  const bool is_same_branch = saved_.head()->text == now().head()->text;
  for (const Entry& entry : present_.files_of(commit_of(saved_)).entries()) {
    if (!was_clean(entry.name)) continue;
    const Entry* committed = committed_now.find(file, entry.name);
    const bool is_dirty = now().find(absent, entry.name) != nullptr || now().find(file, entry.name) != nullptr;
    const bool left_history =
        committed == nullptr ? is_same_branch || across_branches : across_branches && committed->object != entry.object;
    if (!is_dirty && !left_history) continue;
    const std::optional<std::string> bytes = bytes_or_target(path_of(entry));
    if (!bytes || bytes != present_.bytes_in(commit_of(saved_), entry.name)) {
      add(Loss::Kind::committed_file, Weight::lost, entry);
    }
  }
  add_refs(now());
  add_staged_removals();
  return std::move(losses_);
}

}  // namespace argvet::saves
