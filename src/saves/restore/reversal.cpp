#include "saves/restore/reversal.hpp"

#include <algorithm>

namespace argvet::saves {
namespace {

bool is_mergeable(const State& state) {
  return (state.type == State::Type::committed && !S_ISLNK(state.mode)) ||
         (state.type == State::Type::file && !state.content.empty());
}

/// Takes one change out of `result`. Returns false if that clashes.
bool take_out(const Change& change, Reversal& result, Materials& materials) {
  if (change.is_moved_in) return false;
  const Key& key = change.key;
  State& state = result.state;
  const std::uint32_t mode = state.mode;
  const auto is_at = [&](const State& other) {
    if (!result.merged) return materials.are_alike(key, state, other);
    return is_mergeable(other) && materials.read(key, other).bytes == *result.merged;
  };
  if (is_at(change.after) || (state.is_absent() && change.harm >= Harm::replaceable)) {
    state = change.before;
    result.merged.reset();
  } else if (!is_at(change.before) && !materials.are_alike(key, change.before, change.after)) {
    if (!is_mergeable(state) || !is_mergeable(change.before) || !is_mergeable(change.after)) return false;
    std::optional<std::string> merged =
        materials.merge(result.merged ? *result.merged : materials.read(key, state).bytes,
                        materials.read(key, change.after).bytes, materials.read(key, change.before).bytes);
    if (!merged) return false;
    result.merged = std::move(merged);
  }
  // A mode that someone has set since stays.
  const bool is_same_kind = (mode & S_IFMT) == (change.before.mode & S_IFMT);
  if (is_same_kind && !state.is_absent())
    state.mode = mode == change.after.mode || change.after.mode == 0 ? change.before.mode : mode;
  return true;
}

}  // namespace

Reversal reverse(const std::vector<Change>& changes, const State& now, bool is_forced, Materials& materials) {
  const Key& key = changes.front().key;
  const State& first = changes.front().before;
  Reversal result{.state = is_forced ? first : now};
  // Changes that follow each other directly are one.
  std::vector<Change> runs;
  for (const Change& change : is_forced ? std::vector<Change>() : changes) {
    if (runs.empty() || runs.back().is_moved_in || change.is_moved_in ||
        !materials.are_alike(key, runs.back().after, change.before) || runs.back().after.mode != change.before.mode) {
      runs.push_back(change);
    } else {
      runs.back().after = change.after;
      runs.back().harm = std::max(runs.back().harm, change.harm);
    }
  }
  // What a rename or a removal took away comes back in spite of an earlier clash, since others' work is in it.
  bool brings_back = false;
  const auto is_on_other_branch = [&](const State& state) {
    return state.type == State::Type::committed &&
           git::attempt([&] { return materials.git_of(key.tree).head().commit; }) != state.object;
  };
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const bool is_nothing = run->before.is_absent() && run->after.is_absent();
    try {
      if (is_nothing || take_out(*run, result, materials)) {
        brings_back = !run->before.is_absent() && (brings_back || run->after.is_absent() || run->harm == Harm::none);
        continue;
      }
    } catch (const NoCopy&) {
      // Without the version in between there is no merge, but the first may still be there.
    }
    if ((!brings_back || is_on_other_branch(result.state)) && !run->is_moved_in)
      return {materials.are_alike(key, now, first) ? Reversal::Way::none : Reversal::Way::clash, first};
    result.unreached = first;
    break;
  }
  const bool is_alike = result.merged ? !now.is_absent() && materials.read(key, now).bytes == *result.merged
                                      : materials.are_alike(key, now, result.state);
  if (is_alike && result.unreached)
    return {materials.are_alike(key, now, first) ? Reversal::Way::none : Reversal::Way::clash, first};
  if (is_alike && (result.state.mode == now.mode || result.state.mode == 0)) return {};
  result.way = result.merged ? Reversal::Way::merge : Reversal::Way::exact;
  return result;
}

}  // namespace argvet::saves
