#include "saves/restore/choosing.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "saves/timeline/sqlite_files.hpp"
#include "saves/timeline/turns.hpp"

namespace argvet::saves {
namespace {

constexpr std::size_t kMostNamedLosses = 6;
/// Of one turn's many tidyings, only the latest can be wanted soon.
constexpr std::size_t kMostTidyings = 20;

bool is_repository(const Change& change) { return change.before.type == State::Type::git_folder; }

/// Adds the key, and those of the folders above it.
void add_with_folders(std::set<Key>& keys, Key key) {
  while (!key.name.empty() && keys.insert(key).second) key.name = std::string(folder_of(key.name));
}

void sort_by_age(Selection& selection) {
  std::ranges::sort(selection.changes, {}, &Change::id);
  const auto is_same = [](const Change& one, const Change& other) { return one.id == other.id; };
  selection.changes.erase(std::unique(selection.changes.begin(), selection.changes.end(), is_same),
                          selection.changes.end());
}

/// A file that was moved into the place of a chosen one goes back to where it came from.
void add_sources(std::vector<Change>& chosen, const std::vector<Change>& all) {
  std::multimap<std::string, const Change*> sources;
  const auto marks = [](const State& state) { return std::array{std::to_string(state.identity), state.content}; };
  for (const Change& change : all) {
    if (!change.key.is_file() || change.harm != Harm::none || change.before.is_absent() || change.undone_by != 0)
      continue;
    for (const std::string& mark : marks(change.before)) sources.emplace(mark, &change);
  }
  sources.erase("");
  sources.erase("0");
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (const std::string& mark : marks(chosen[i].after)) {
      if (auto source = sources.extract(mark)) chosen.push_back(*source.mapped());
    }
  }
}

/// Adds what the chosen changes need from the rest of their step: the folders above them, their places in the index,
/// and the repository that holds them.
void add_needs(History& history, std::vector<Change>& chosen, const std::vector<Change>& all) {
  add_sources(chosen, all);
  std::set<Key> needed;
  std::set<Id> trees;
  for (const Change& change : chosen) {
    if (!change.key.is_file()) continue;
    if (change.harm >= Harm::replaceable) needed.insert({change.key.tree, Key::Kind::staged, change.key.name});
    if (change.before.type == State::Type::committed) trees.insert(change.key.tree);
    add_with_folders(needed, change.key);
  }
  std::set<Id> repositories;
  for (const Change& change : all) {
    if (is_repository(change) && trees.contains(history.trees()[change.key.tree].worktree))
      repositories.insert(change.key.tree);
  }
  for (const Change& change : all) {
    const bool is_way =
        change.key.kind == Key::Kind::staged || (change.before.is_folder() && !change.after.is_folder());
    if (change.undone_by == 0 && ((is_way && needed.contains(change.key)) || repositories.contains(change.key.tree)))
      chosen.push_back(change);
  }
}

/// Whether there is an earlier state to go back to.
bool has_past(const Change& change) {
  return change.undone_by == 0 && !change.before.is_absent() && change.key.kind != Key::Kind::head &&
         (change.key.is_file() || change.harm >= Harm::replaceable);
}

/// A loss that an earlier undo had to leave as it was can still be asked for by name.
void reopen_clashes(History& history, std::vector<Change>& changes) {
  std::map<Id, std::set<Key>> written;
  for (Change& change : changes) {
    if (change.undone_by == 0 || change.harm != Harm::loss) continue;
    const auto [keys, is_new] = written.try_emplace(change.undone_by);
    for (const Change& each : is_new ? history.index().changes_of(change.undone_by) : std::vector<Change>())
      keys->second.insert(each.key);
    if (!keys->second.contains(change.key) && change.undone_by != change.step) change.undone_by = 0;
  }
}

/// The database that `path` is a part of, or else `path`.
std::string database_around(History& history, const std::string& path) {
  std::vector<std::string_view> wholes{without_side_ending(path)};
  for (std::string_view folder = parent_of(path); folder != "/"; folder = parent_of(folder)) wholes.push_back(folder);
  for (const auto& [id, tree] : history.trees().all()) {
    for (const std::string_view whole : wholes) {
      const auto latest =
          is_below(whole, tree.top)
              ? history.index().latest_change_of({id, Key::Kind::file, std::string(relative_to(tree.top, whole))})
              : std::nullopt;
      if (latest && latest->before.is_database()) return std::string(whole);
    }
  }
  return path;
}

/// The latest loss at or below `path`, or else the latest change; and each other file's latest loss by a call.
std::vector<Change> changes_to_undo_at(History& history, const std::string& path) {
  std::vector<Change> chosen;
  bool is_final = false;
  history.each_step({path}, [&](const Step& step, std::vector<Change>& changes) {
    if (step.is_reversal()) return true;
    reopen_clashes(history, changes);
    const bool is_loss = std::ranges::any_of(changes, [&](const Change& change) {
      return (change.harm == Harm::loss || chosen.empty()) && history.is_open(change);
    });
    std::erase_if(changes, [&](const Change& change) {
      return !has_past(change) || (is_loss && change.harm < Harm::replaceable);
    });
    if (!is_final && (is_loss || chosen.empty())) {
      chosen = std::move(changes);
      // What is missing now is what is wanted.
      is_final = is_loss || (!chosen.empty() && !status_of(path));
    } else if (is_loss && step.kind == Step::Kind::call) {
      std::erase_if(changes,
                    [&](const Change& change) { return std::ranges::count(chosen, change.key, &Change::key) > 0; });
      chosen.insert(chosen.end(), changes.begin(), changes.end());
    }
    return true;
  });
  return chosen;
}

/// The losses, with what else their call removed. Build output comes only from a folder that went with a loss in it.
std::vector<Change> with_companions(History& history, const std::vector<Change>& all) {
  std::set<Key> folders;
  for (const Change& change : all) {
    if (change.is_open_loss()) add_with_folders(folders, change.key);
  }
  std::set<Key> removed;
  for (const Change& change : all) {
    if (change.before.is_folder() && folders.contains(change.key)) removed.insert(change.key);
  }
  const auto lies_with_loss = [&](Key key) {
    while (!key.name.empty() && !removed.contains(key)) key.name = std::string(folder_of(key.name));
    return !key.name.empty();
  };
  // A folder whose files have moved or been stashed is not missed.
  std::set<Key> vacated;
  for (const Change& change : all) {
    if (change.harm == Harm::none) add_with_folders(vacated, change.key);
  }
  std::vector<Change> chosen;
  for (const Change& change : all) {
    if (change.before.type == State::Type::folder && vacated.contains(change.key)) continue;
    const bool is_output = change.before.is_generated() && (change.before.is_unsaved() || !lies_with_loss(change.key));
    const bool is_companion =
        change.harm == Harm::replaceable ? !is_output : change.key.kind >= Key::Kind::ref && change.harm == Harm::edit;
    if (change.undone_by == 0 && (history.is_open(change) || is_companion)) chosen.push_back(change);
  }
  add_needs(history, chosen, all);
  return chosen;
}

/// Running the tests is no reason to stop at a turn.
bool is_worth_rewinding(const Change& change) {
  if (change.undone_by != 0 || change.is_shared) return false;
  if (change.key.is_file())
    return (!change.before.is_generated() && !change.after.is_generated()) || change.after.is_deliberate;
  return change.key.kind == Key::Kind::head || change.key.kind == Key::Kind::staged || change.harm >= Harm::replaceable;
}

}  // namespace

std::vector<OpenLoss> open_losses(History& history, const std::string& conversation) {
  std::vector<OpenLoss> losses;
  std::map<Id, std::size_t> turn_ranks;
  std::size_t grave = 0;
  history.index().each_open_loss([&](Change& change) {
    const auto known = std::ranges::find(losses, change.step, &OpenLoss::step);
    if (known == losses.end() && change.harm < Harm::loss && losses.size() >= kMostTidyings) return true;
    if (!history.includes(change) || history.step(change.step) == nullptr || !history.is_open(change)) return true;
    if (known != losses.end()) {
      known->changes.push_back(std::move(change));
      return true;
    }
    grave += change.harm == Harm::loss ? 1 : 0;
    turn_ranks.try_emplace(history.step(change.step)->turn, turn_ranks.size());
    losses.push_back({change.step, {std::move(change)}});
    return grave <= kMostNamedLosses;
  });
  for (OpenLoss& loss : losses) {
    std::ranges::sort(loss.changes, [](const Change& one, const Change& other) {
      return std::tie(other.harm, one.id) < std::tie(one.harm, other.id);
    });
  }
  std::ranges::stable_sort(losses, {}, [&](const OpenLoss& loss) {
    const Step& step = *history.step(loss.step);
    const auto is_others = [&](const Change& change) {
      const auto is_own = [&](const Author& author) { return step.author.owns(author); };
      return change.harm == Harm::loss && !std::ranges::all_of(change.before.authors, is_own);
    };
    return std::tuple(!conversation.empty() && step.author.conversation != conversation, turn_ranks[step.turn],
                      std::ranges::none_of(loss.changes, is_others), loss.changes.front().harm != Harm::loss);
  });
  return losses;
}

Selection select_loss(History& history, const OpenLoss& loss) {
  Selection selection{.changes = with_companions(history, history.index().changes_of(loss.step)),
                      .steps = {*history.step(loss.step)}};
  sort_by_age(selection);
  return selection;
}

Selection select_paths(History& history, const PathSet& paths) {
  Selection selection;
  for (const std::string& named : paths) {
    const std::string& path = *selection.paths.insert(database_around(history, named)).first;
    std::map<Id, std::vector<Change>> by_step;
    for (Change& change : changes_to_undo_at(history, path)) by_step[change.step].push_back(std::move(change));
    for (auto& [step, chosen] : by_step) {
      if (std::ranges::count(selection.steps, step, &Step::id) == 0) selection.steps.push_back(*history.step(step));
      add_needs(history, chosen, history.index().changes_of(step));
      selection.changes.insert(selection.changes.end(), chosen.begin(), chosen.end());
    }
  }
  sort_by_age(selection);
  return selection;
}

Selection select_since(History& history, const Step& save, const PathSet& paths) {
  Scope scope;
  scope.add(save);
  std::erase_if(scope.trees, [&](Id tree) { return history.present().view(tree) != nullptr; });
  history.timeline().look(scope, patient_deadline());

  Selection selection{.steps = {save}, .paths = paths, .is_forced = true};
  const TargetMap targets(save.targets);
  const std::vector<Change> all = history.index().changes_from(save.first_change);
  for (const Change& change : all) {
    const bool is_elsewhere = history.trees()[change.key.tree].kind == Tree::Kind::elsewhere;
    const bool is_held = is_elsewhere ? targets.around(history.trees().path_of(change.key)).has_value()
                                      : std::ranges::count(save.trees, change.key.tree) > 0;
    if ((is_held || history.includes(change)) && (change.covers_files || history.is_within(change, paths)))
      selection.changes.push_back(change);
  }
  if (!paths.empty()) add_needs(history, selection.changes, all);
  sort_by_age(selection);
  return selection;
}

std::vector<Turn> turns_to_rewind(History& history, const std::string& conversation, const PathSet& paths) {
  constexpr int kMostEarlierSteps = 200;
  std::vector<Turn> turns;
  int steps_left = kMostEarlierSteps;
  const Step* own_call = history.running_call("rewind");
  history.each_step(paths, [&](const Step& step, std::vector<Change>& changes) {
    // A sandbox puts its mount points into the tree while the command runs.
    if (own_call != nullptr && step.id == own_call->id) return true;
    const bool is_new = std::ranges::count(turns, step.author.conversation, &Turn::conversation) == 0;
    if (step.turn != 0 && is_new && step.author.conversation.starts_with(conversation) &&
        std::ranges::any_of(changes, is_worth_rewinding)) {
      const std::optional<Turn> turn = history.index().turn(step.turn);
      if (turn && (turns.empty() || turn->last_active > turns.front().began || is_under_way(*turn)))
        turns.push_back(*turn);
    }
    return turns.empty() || (turns.front().conversation != conversation && --steps_left > 0);
  });
  return turns;
}

Selection select_calls(History& history, std::vector<Step> calls, const PathSet& paths) {
  Selection selection{.kind = Step::Kind::rewind, .steps = std::move(calls), .paths = paths};
  for (const Step& step : selection.steps) {
    const std::vector<Change> all = history.index().changes_of(step.id);
    std::vector<Change> chosen;
    for (const Change& change : all) {
      if (change.undone_by != 0 || !history.is_within(change, paths)) continue;
      (change.is_shared && paths.empty() ? selection.shared : chosen).push_back(change);
    }
    if (!paths.empty()) add_needs(history, chosen, all);
    selection.changes.insert(selection.changes.end(), chosen.begin(), chosen.end());
  }
  sort_by_age(selection);
  return selection;
}

Selection select_reversal(History& history, const std::string& conversation) {
  Selection selection{.kind = Step::Kind::redo};
  history.index().each_step([&](const Step& step) {
    const bool is_reversible = step.is_reversal() && step.kind != Step::Kind::redo && step.undone_by == 0;
    if (!is_reversible || !history.includes(step) ||
        (!conversation.empty() && step.author.conversation != conversation))
      return true;
    selection.steps = {step};
    return false;
  });
  if (!selection.steps.empty()) selection.changes = history.index().changes_of(selection.steps.front().id);
  return selection.steps.empty() && !conversation.empty() ? select_reversal(history, "") : selection;
}

}  // namespace argvet::saves
