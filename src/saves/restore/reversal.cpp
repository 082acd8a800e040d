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

/// Changes that follow each other directly, as one.
struct Run : Change {
  /// One of them renamed or removed the file, with whatever others had put into it.
  bool takes_away = false;
};

std::vector<Run> runs_of(const std::vector<Change>& changes, Materials& materials) {
  std::vector<Run> runs;
  for (const Change& change : changes) {
    if (runs.empty() || runs.back().is_moved_in || change.is_moved_in ||
        !materials.are_alike(change.key, runs.back().after, change.before) ||
        runs.back().after.mode != change.before.mode)
      runs.push_back({change});
    Run& run = runs.back();
    run.after = change.after;
    run.harm = std::max(run.harm, change.harm);
    if (!change.before.is_absent() && (change.after.is_absent() || change.harm == Harm::none)) run.takes_away = true;
  }
  std::erase_if(runs, [](const Run& run) { return run.before.is_absent() && run.after.is_absent(); });
  return runs;
}

/// Takes the runs out of `result`, from the last, until one clashes. That one and those before it are left in `runs`.
/// Returns whether `result` now holds something that was taken away.
bool take_out_while_possible(std::vector<Run>& runs, Reversal& result, Materials& materials) {
  bool brings_back = false;
  try {
    for (; !runs.empty() && take_out(runs.back(), result, materials); runs.pop_back())
      brings_back = !result.state.is_absent() && (brings_back || runs.back().takes_away);
  } catch (const NoCopy&) {
    // Without the version in between there is no merge, but an earlier one may still be there.
  }
  return brings_back;
}

}  // namespace

Reversal reverse(const std::vector<Change>& changes, const State& now, bool is_forced, Materials& materials) {
  const Key& key = changes.front().key;
  const State& first = changes.front().before;
  const auto is_there = [&](const Reversal& version) {
    return version.merged ? is_mergeable(now) && materials.read(key, now).bytes == *version.merged
                          : materials.are_alike(key, now, version.state);
  };
  const auto beside = [&](Reversal version) {
    version.way = is_there(version) ? Reversal::Way::none : Reversal::Way::clash;
    return version;
  };
  const auto is_of_other_branch = [&](const State& state) {
    return state.type == State::Type::committed &&
           git::attempt([&] { return materials.git_of(key.tree).head().commit; }) != state.object;
  };

  Reversal result{.state = is_forced ? first : now};
  std::vector<Run> runs = is_forced ? std::vector<Run>() : runs_of(changes, materials);
  const bool brings_back =
      take_out_while_possible(runs, result, materials) && !runs.empty() && !is_of_other_branch(result.state);
  // After a clash, others' work in what was taken away still comes back: in place if that is free, and else beside it.
  if (!runs.empty() && (brings_back || runs.back().is_moved_in)) {
    if (is_there(result)) return beside({.state = first});
    result.unreached = first;
  } else if (!runs.empty()) {
    while (!runs.empty() && (!runs.back().takes_away || is_of_other_branch(runs.back().before))) runs.pop_back();
    if (runs.empty()) return beside({.state = first});
    result = {.state = runs.back().before};
    runs.pop_back();
    take_out_while_possible(runs, result, materials);
    return beside(std::move(result));
  }
  if (is_there(result) && (result.state.mode == now.mode || result.state.mode == 0)) return {};
  result.way = result.merged ? Reversal::Way::merge : Reversal::Way::exact;
  return result;
}

}  // namespace argvet::saves
