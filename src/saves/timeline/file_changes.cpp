#include "saves/timeline/file_changes.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace argvet::saves {
namespace {

class ViewComparison {
 public:
  ViewComparison(const View& former, const View& view, const FileListing& listing)
      : former_(former), view_(view), listing_(listing) {}

  std::vector<Change> run(const std::vector<std::string>& names, const NameSet& missing) {
    compare_git();
    compare_files(names, missing);
    std::stable_partition(changes_.begin(), changes_.end(), [](const Change& change) { return change.key.is_file(); });
    return std::move(changes_);
  }

 private:
  std::string path_of(std::string_view name) const { return join(view_.tree.top, name); }
  Key file_key(const std::string& name) const { return {view_.tree.id, Key::Kind::file, name}; }

  void compare_git() {
    if (!listing_.git_entries || former_.entry(Key::Kind::head, "") == nullptr) return;
    std::set<Key> keys;
    for (const auto& [key, state] : *listing_.git_entries) keys.insert(key);
    for (const auto& [key, state] : former_.entries) {
      if (!key.is_file()) keys.insert(key);
    }
    for (const Key& key : keys) {
      Change change{.key = key,
                    .before = former_.state_of(key.kind, key.name).value_or(State()),
                    .after = view_.state_of(key.kind, key.name).value_or(State()),
                    .covers_files = key.kind == Key::Kind::head && !former_.stamps.has_entered("")};
      if (differs(change.before, change.after)) changes_.push_back(std::move(change));
    }
  }

  /// The files that the two commits have alike, though a rebase may have written them anew.
  bool is_alike_in_both_heads(const std::string& name) {
    if (!moved_with_head_) {
      const auto ask = [&] { return view_.git->differences(former_.head_commit(), view_.head_commit()); };
      const auto differences = git::attempt(ask);
      moved_with_head_ = differences ? NameSet() : NameSet{""};
      for (const git::Difference& each : differences.value_or(std::vector<git::Difference>()))
        moved_with_head_->insert(each.path);
    }
    return !is_in(name, *moved_with_head_);
  }

  bool is_news(const std::string& name, const State& before, const State& after) {
    using enum State::Type;
    const State::Worth worth = std::max(before.worth, after.worth);
    if (worth == State::Worth::other_tools || !differs(before, after)) return false;
    // A cache's folder has to go along when a rename is taken back.
    if (worth == State::Worth::cache) return before.is_folder() != after.is_folder();
    if (after.type != committed || before.mode != after.mode) return true;
    if (before.type == committed) return !is_alike_in_both_heads(name);
    if (before.type == link) return link_target(path_of(name)) != before.text;
    return status_of(path_of(name)).value_or(FileStatus()).size != before.size ||
           digest_of_bytes(bytes_of(path_of(name)).value_or("")) != before.content;
  }

  void compare_files(const std::vector<std::string>& names, const NameSet& missing) {
    for (const std::string& name : names) {
      std::optional<State> before = former_.state_of(Key::Kind::file, name);
      // Without stamps, git still tells that a file has left its committed state.
      if (!before && listing_.edited.contains(name) && !former_.head_commit().empty())
        before = {.type = State::Type::committed, .object = former_.head_commit()};
      std::optional<State> after = missing.contains(name) ? State() : view_.state_of(Key::Kind::file, name);
      if (after && !missing.contains(name) && after->is_absent()) continue;
      if (!after && listing_.is_committed(name))
        after = {.type = State::Type::committed, .object = view_.head_commit()};
      if (before && after && is_news(name, *before, *after))
        changes_.push_back({.key = file_key(name), .before = *std::move(before), .after = *std::move(after)});
    }
    if (view_.git == nullptr && !former_.stamps.has_entered("") && !former_.head_commit().empty() && view_.is_whole())
      changes_.push_back({.key = {view_.tree.id, Key::Kind::head},
                          .before = *former_.entry(Key::Kind::head, ""),
                          .harm = Harm::replaceable,
                          .covers_files = true});
  }

  const View& former_;
  const View& view_;
  const FileListing& listing_;
  std::optional<NameSet> moved_with_head_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> changes_between(const View& former, const View& view, const FileListing& listing,
                                    const std::vector<std::string>& names, const NameSet& missing) {
  return ViewComparison(former, view, listing).run(names, missing);
}

}  // namespace argvet::saves
