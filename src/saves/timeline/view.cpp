#include "saves/timeline/view.hpp"

namespace argvet::saves {

const State* View::entry(Key::Kind kind, std::string_view name) const {
  const auto found = entries.find({tree.id, kind, std::string(name)});
  return found == entries.end() ? nullptr : &found->second;
}

std::string View::head_commit() const {
  const State* head = entry(Key::Kind::head, "");
  return head == nullptr ? "" : head->object;
}

std::optional<State> View::state_of(Key::Kind kind, const std::string& name) const {
  using enum State::Type;
  if (const State* own = entry(kind, name)) return *own;
  if (kind == Key::Kind::staged) return State{.type = committed, .object = head_commit()};
  if (kind != Key::Kind::file || tree.kind == Tree::Kind::repository) return State();
  if (!stamps.covers(name)) {
    // A folder has an entry only once all that it holds has one.
    for (std::string_view folder = folder_of(name); !folder.empty(); folder = folder_of(folder)) {
      const State* above = entry(kind, folder);
      if (above == nullptr) continue;
      return above->type == State::Type::folder || !S_ISDIR(above->mode) ? std::optional(State()) : std::nullopt;
    }
    return std::nullopt;
  }
  const Stamps::File* seen = stamps.find(name);
  if (seen == nullptr) return State();
  if (S_ISDIR(seen->mode)) return State{.type = folder, .mode = seen->mode};
  State state{.type = committed,
              .mode = seen->mode,
              .object = head_commit(),
              .stamp = seen->stamp,
              .identity = seen->identity,
              .is_settled = seen->is_settled};
  if (!tree.is_listed || state.object.empty()) {
    state.type = file;
    state.text = reason::kNoGit;
  } else {
    state.size = seen->size;
  }
  return state;
}

bool differs(const State& before, const State& after) {
  using enum State::Type;
  if (before.is_absent() || after.is_absent()) return before.type != after.type;
  if (before.mode != after.mode && before.mode != 0 && after.mode != 0) return true;
  if (before.is_folder() || after.is_folder()) return before.is_folder() != after.is_folder();
  if (before.type == object || after.type == object)
    return before.type != after.type || before.object != after.object || before.text != after.text;
  if (!before.content.empty() && !after.content.empty())
    return before.content != after.content && !before.is_same_archive(after);
  if (before.type == link && after.type == link) return before.text != after.text;
  if (before.type == committed && after.type == committed && before.object == after.object) return false;
  return before.stamp != after.stamp;
}

}  // namespace argvet::saves
