#include "saves/timeline/ownership.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "paths/classes.hpp"
#include "paths/glob.hpp"

namespace argvet::saves {

bool Ownership::is_own(const State& state) const {
  return std::ranges::all_of(state.authors, [&](const Author& author) { return asker_.owns(author); });
}

/// Calls `visit` with the path and state of each entry at or below `path`. Returns whether the look has covered it all.
template <class Visit>
bool Ownership::visit_within(std::string_view path, const Visit& visit) const {
  const View* innermost = nullptr;
  std::set<std::string> nested;
  for (const auto& [id, view] : present_.views) {
    const std::string& top = view.tree.top;
    const bool is_around = is_within(path, top);
    if (is_around && (innermost == nullptr || top.size() > innermost->tree.top.size())) innermost = &view;
    if (!is_around && !is_within(top, path)) continue;
    const std::string name(is_around ? relative_to(top, path) : "");
    for (const Key::Kind kind : {Key::Kind::file, Key::Kind::staged, Key::Kind::ref, Key::Kind::stash}) {
      auto next = view.entries.lower_bound({id, kind, name});
      for (; next != view.entries.end() && next->first.kind == kind && next->first.name.starts_with(name); ++next) {
        if (!name.empty() && (kind > Key::Kind::staged || !is_within(next->first.name, name))) continue;
        const std::string found = join(top, next->first.name);
        if (next->second.type == State::Type::nested) nested.insert(found);
        visit(found, next->second);
      }
    }
    // Apart from settings, refs and objects, git's own files come back only when all of them are lost.
    const State* whole = view.tree.kind == Tree::Kind::repository ? view.entry(Key::Kind::file, "") : nullptr;
    const bool comes_back = is_git_setting(name) ||
                            is_one_of(name, "HEAD|packed-refs|objects|objects/pack|lfs|lfs/objects") ||
                            matches_one_of(name, "refs|refs/heads*|refs/tags*|reftable|modules*");
    if (whole != nullptr && !name.empty()) visit(top, comes_back ? *whole : State{.type = State::Type::skipped});
  }
  if (innermost == nullptr || !std::ranges::all_of(nested, [&](const std::string& top) { return working_tree(top); }))
    return false;
  const std::string name(relative_to(innermost->tree.top, path));
  if (innermost->is_late || !is_in(name, innermost->roots)) return false;
  if (name.empty()) return innermost->tree.is_listed || innermost->tree.kind == Tree::Kind::repository;
  const std::optional<State> state = innermost->state_of(Key::Kind::file, name);
  return state && (innermost->tree.is_listed || innermost->tree.kind == Tree::Kind::repository ||
                   innermost->entry(Key::Kind::file, name) != nullptr);
}

Ownership::Status Ownership::of_path(std::string_view path) {
  Status status{true, true};
  const bool is_covered = visit_within(path, [&](const std::string& found, const State& state) {
    const bool matters = found == path || state.worth == State::Worth::work || state.worth == State::Worth::other_tools;
    if (!matters || state.is_absent() || state.type == State::Type::folder || state.type == State::Type::nested) return;
    status = {status.saved && is_saved(state), status.own && is_own(state)};
    for (std::string& file : contents_.files_of(state)) relied_on_.push_back(std::move(file));
  });
  return is_covered ? status : Status();
}

std::vector<std::string> Ownership::unsaved_work(std::string_view path) const {
  std::vector<std::string> paths;
  visit_within(path, [&](const std::string& found, const State& state) {
    if (!state.is_generated() && state.object.empty() && !is_saved(state)) paths.push_back(found);
  });
  return paths;
}

const View* Ownership::working_tree(std::string_view top) const {
  for (const auto& [id, view] : present_.views) {
    if (view.tree.kind == Tree::Kind::working && view.tree.top == top && view.is_whole()) return &view;
  }
  return nullptr;
}

/// Null unless its commits are kept.
const View* Ownership::repository_of(std::string_view top) const {
  const View* tree = working_tree(top);
  const View* repository =
      tree == nullptr || tree->repositories.empty() ? nullptr : present_.view(tree->repositories.back());
  return repository != nullptr && repository->entry(Key::Kind::file, "") != nullptr ? repository : nullptr;
}

Ownership::Status Ownership::of_branch(std::string_view top, std::string_view name) {
  const View* repository = repository_of(top);
  if (repository == nullptr) return {};
  const State* tip = name == "HEAD" ? working_tree(top)->entry(Key::Kind::head, "")
                                    : repository->entry(Key::Kind::ref, concat({"refs/heads/", name}));
  return {tip != nullptr, tip != nullptr && is_own(*tip)};
}

Ownership::Status Ownership::of_stash(std::string_view top, std::string_view commit) {
  const View* repository = repository_of(top);
  if (repository == nullptr || (!commit.empty() && repository->entry(Key::Kind::stash, commit) == nullptr)) return {};
  return {true, std::ranges::all_of(repository->entries, [&](const auto& entry) {
            return entry.first.kind != Key::Kind::stash || (!commit.empty() && entry.first.name != commit) ||
                   is_own(entry.second);
          })};
}

SavedWork::Shares Ownership::shares_in(std::string_view top) const {
  SavedWork::Shares shares;
  const View* tree = at_work_.empty() ? nullptr : working_tree(top);
  if (tree == nullptr) return shares;
  const auto is_at_work = [&](const Author& author) { return at_work_.contains(author.conversation); };
  const auto is_askers = [&](const Author& author) { return author.conversation == asker_.conversation; };
  for (const auto& [key, state] : tree->entries) {
    if (key.kind > Key::Kind::staged || S_ISDIR(state.mode)) continue;
    if (std::ranges::any_of(state.authors, is_at_work)) shares.others.insert(join(top, key.name));
    if (std::ranges::any_of(state.authors, is_askers)) shares.own.insert(join(top, key.name));
  }
  return shares;
}

}  // namespace argvet::saves
