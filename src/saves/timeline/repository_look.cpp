#include <algorithm>
#include <system_error>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "saves/store/kept_objects.hpp"
#include "saves/timeline/view.hpp"

namespace argvet::saves {
namespace {

constexpr std::size_t kMostLandmarks = 16;
constexpr std::string_view kLfsObjects = "lfs/objects";

/// Objects are kept apart, other repositories have their own history, and a lock that came back would stop git.
bool is_no_member(std::string_view name) {
  if (is_below(name, "worktrees") && name.ends_with("/modules")) return true;
  if (is_below(name, "lfs")) return name != kLfsObjects;
  return is_one_of(name, "objects|modules|FETCH_HEAD|annex|jj") || name.ends_with(".lock") ||
         name.starts_with("fsmonitor");
}

class RepositoryLook {
 public:
  RepositoryLook(View& view, const GitFolder& folder, const LookContext& context)
      : view_(view), folder_(folder), context_(context), former_(view.entries) {}

  std::vector<Change> run() {
    const State* whole = view_.entry(Key::Kind::file, "");
    const auto is_held = [&](const auto& entry) { return context_.store.contents().has(entry.second); };
    const bool is_as_before = folder_.stamp == view_.tree.git_stamp && (whole != nullptr) == folder_.is_repository;
    if (is_as_before && std::ranges::all_of(view_.entries, is_held)) return {};

    const bool was_there = whole != nullptr;
    const bool has_refs = list_refs();
    const bool is_lost = was_there && (!folder_.is_repository || has_lost_commits() || has_lost_lfs_objects());
    if (is_lost && !has_refs) std::erase_if(view_.entries, [](const auto& entry) { return !entry.first.is_file(); });
    const bool is_copied = copy_files();
    view_.tree.git_stamp = is_copied && (has_refs || is_lost || folder_.is_linked) ? folder_.stamp : 0;
    return was_there ? compare(is_lost) : std::vector<Change>();
  }

 private:
  State former(const Key& key) const {
    const auto found = former_.find(key);
    return found == former_.end() ? State() : found->second;
  }

  void put(Key key, State state) {
    state.authors = former(key).authors;
    view_.entries[std::move(key)] = std::move(state);
  }

  /// Returns whether git answered.
  bool list_refs() {
    if (!folder_.is_repository || folder_.is_linked || view_.git == nullptr) return false;
    const auto listed = git::attempt([&] { return std::pair(view_.git->refs(), view_.git->stashes()); });
    if (!listed) return false;
    std::erase_if(view_.entries, [](const auto& entry) { return !entry.first.is_file(); });
    view_.tree.landmarks.clear();
    for (const git::Ref& ref : listed->first) {
      const bool is_remote = ref.name.starts_with("refs/remotes/");
      if (!is_remote) put({view_.tree.id, Key::Kind::ref, ref.name}, {.type = State::Type::object, .object = ref.id});
      if (view_.tree.landmarks.size() < kMostLandmarks * (is_remote ? 2 : 1)) view_.tree.landmarks.push_back(ref.id);
    }
    auto place = static_cast<std::int64_t>(listed->second.size());
    for (const auto& [commit, message] : listed->second) {
      put({view_.tree.id, Key::Kind::stash, commit},
          {.type = State::Type::object, .size = --place, .object = commit, .text = message});
    }
    return true;
  }

  /// Whether git no longer has any of the commits that its refs led to, or lacks one that a ref still leads to.
  bool has_lost_commits() const {
    git::Names commits;
    std::vector<bool> is_wanted;
    for (const auto& [key, state] : former_) {
      if (key.kind != Key::Kind::ref || commits.size() >= kMostLandmarks) continue;
      commits.push_back(state.object);
      const State* now = view_.entry(key.kind, key.name);
      is_wanted.push_back(now != nullptr && now->object == state.object);
    }
    const auto sizes = view_.git == nullptr ? std::nullopt : git::attempt([&] { return view_.git->sizes(commits); });
    if (!sizes || sizes->empty()) return false;
    for (std::size_t i = 0; i < commits.size(); ++i) {
      if (is_wanted[i] && !(*sizes)[i]) return true;
    }
    return std::ranges::count(*sizes, std::optional<std::size_t>()) == std::ssize(commits);
  }

  bool has_lost_lfs_objects() const {
    const auto has_them = [](const std::vector<Member>& members) {
      return std::ranges::count(members, kLfsObjects, &Member::name) > 0;
    };
    return !has_them(folder_.members) &&
           !names_in(join(context_.store.objects_folder(view_.tree.id), kLfsObjects)).empty() &&
           has_them(context_.store.contents().members_of(former({view_.tree.id})).value_or(std::vector<Member>()));
  }

  bool keep_objects() {
    const Time began = time_now();
    try {
      KeptObjects objects(context_.store, view_.tree);
      if (!objects.keep(view_.tree.objects_kept, view_.git.get(), context_.copier.bytes_left(),
                        context_.listing_deadline))
        return false;
    } catch (const std::system_error&) {
      return false;
    }
    view_.tree.objects_kept = began;
    return true;
  }

  /// Returns whether another try would do no better.
  bool copy_files() {
    std::erase_if(view_.entries, [](const auto& entry) { return entry.first.is_file(); });
    std::vector<Member> rest;
    for (const auto& [name, now] : folder_.members) {
      if (!is_git_setting(name)) {
        rest.push_back({name, now});
        continue;
      }
      const Key key{view_.tree.id, Key::Kind::file, name};
      State state = former(key);
      if (state.stamp != now.stamp || state.mode != now.mode || !state.is_settled ||
          !context_.store.contents().has(state)) {
        state = now;
        if (state.needs_copy()) context_.copier.copy_file(join(view_.tree.top, name), state, true);
      }
      put(key, std::move(state));
    }
    if (!folder_.is_repository) return true;
    const Key key{view_.tree.id};
    State whole{.type = State::Type::git_folder, .mode = S_IFDIR | 0755};
    context_.copier.copy_folder(view_.tree.top, std::move(rest), whole, former(key), true);
    // Its files are of use without the objects that a remote has.
    const bool has_objects = folder_.is_linked || !context_.store.is_writable() || keep_objects();
    if (!has_objects && whole.text.empty()) whole.text = reason::kLargeRepository;
    put(key, whole);
    return !whole.content.empty() && !has_passed(context_.listing_deadline);
  }

  std::vector<Change> compare(bool is_lost) const {
    Entries all = former_;
    all.insert(view_.entries.begin(), view_.entries.end());
    std::vector<Change> changes;
    for (const auto& [key, unused] : all) {
      Change change{.key = key, .before = former(key), .after = view_.state_of(key.kind, key.name).value_or(State())};
      // The rest of git's folder changes with each command, and matters only when all of it is lost.
      if (key.name.empty() ? is_lost : differs(change.before, change.after)) changes.push_back(std::move(change));
    }
    return changes;
  }

  View& view_;
  const GitFolder& folder_;
  const LookContext& context_;
  const Entries former_;
};

}  // namespace

GitFolder::GitFolder(const std::string& path)
    : members(members_of(path, is_no_member).value_or(std::vector<Member>())) {
  // Work in a linked worktree is no reason to look at this one again.
  std::vector<Member> own = members;
  std::erase_if(own, [](const Member& member) { return is_below(parent_of(member.name), "worktrees"); });
  stamp = stamp_of(own);
  const auto has = [&](std::string_view name) { return std::ranges::count(members, name, &Member::name) > 0; };
  is_linked = has("commondir");
  is_repository = has("HEAD") && (is_linked || (has("refs") && status_of(path + "/objects")));
  for (const char* name : {"/objects", "/objects/pack"})
    stamp += stamp_of(status_of(path + name).value_or(FileStatus())) << 1;
}

std::vector<Change> look_at_repository(View& view, const GitFolder& folder, const LookContext& context) {
  return RepositoryLook(view, folder, context).run();
}

}  // namespace argvet::saves
