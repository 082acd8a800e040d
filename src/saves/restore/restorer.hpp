#pragma once

#include <string>
#include <vector>

#include "saves/restore/history.hpp"
#include "saves/restore/materials.hpp"

namespace argvet::saves {

/// What became of one thing.
struct Outcome {
  enum class Result {
    restored,
    removed,
    /// Later work is still in it.
    merged,
    /// A branch is not moved: `command` would do that. `detail` names a new branch, if its commits needed one.
    not_moved,
    /// From here on, something is not as it was. `detail` is where the old version went; else the reason.
    put_beside,
    kept,
    failed,
    /// The same, and another try is of no use.
    has_no_copy,
  };

  /// From the state that is wanted to the last that was chosen.
  Change change;
  Result result = Result::restored;
  std::string detail;
  std::vector<std::string> command;
  /// For what has no copy: a save that has an earlier one, or 0.
  Id earlier_save = 0;

  bool falls_short() const { return result >= Result::put_beside; }
};

struct Restoration {
  std::vector<Outcome> outcomes;
  /// The save that holds what was replaced. 0 if there is none, or the hook has yet to record it.
  Id replaced_in = 0;
  /// If this is not empty, nothing was done: the user has to run it first.
  std::vector<std::string> first_command;
};

/// Takes the selected changes back, and records that as `step`. A rehearsal changes nothing.
Restoration restore(History& history, const Selection& selection, Step step, bool is_rehearsal);

/// What the parts of `restore` share.
struct RestoreContext {
  History& history;
  const Selection& selection;
  Materials& materials;
  const Present& present;
  bool is_rehearsal;
  std::vector<Outcome>& outcomes;
  /// All that has been changed.
  std::vector<Key>& written;
};

/// The changes of each key, oldest first.
using Chains = std::map<Key, std::vector<Change>>;

/// Its `before` is the first, and its `after` the last.
Change whole_of(const std::vector<Change>& chain);
/// Runs `work`, which may change the outcome or return false to drop it, and adds that.
void attempt_to(const RestoreContext& context, const std::vector<Change>& chain,
                const std::function<bool(Outcome&)>& work);

void restore_files(const RestoreContext& context, const Chains& chains);
/// The index, branches, tags and stashes.
void restore_git_items(const RestoreContext& context, const Chains& chains);

}  // namespace argvet::saves
