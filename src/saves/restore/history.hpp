#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "saves/restore/selection.hpp"
#include "saves/timeline/timeline.hpp"

namespace argvet::saves {

/// A command may take longer than a hook.
Deadline patient_deadline();

/// The timeline as a command in the current directory sees it: what happened in its tree, and what the calls that ran
/// there did elsewhere.
class History {
 public:
  /// Looks at the tree, and at `paths`, so that what has happened since the last event is known.
  History(Timeline& timeline, const PathSet& paths);

  Timeline& timeline() { return timeline_; }
  Index& index() { return timeline_.index(); }
  Trees& trees() { return timeline_.trees(); }
  const Present& present() const { return present_; }
  /// The top of the tree, or else the current directory.
  const std::string& top() const { return top_; }
  Id home() const { return home_; }

  /// Null if it has expired.
  const Step* step(Id id);
  bool includes(const Change& change);
  bool includes(const Step& step);
  /// Newest first, with those of its changes that belong here and lie within `paths`, if there are any.
  void each_step(const PathSet& paths, const std::function<bool(const Step&, std::vector<Change>&)>& visit);
  /// The change's path, as users name it.
  bool is_within(const Change& change, const PathSet& paths);
  /// Whether it is still to be undone: nobody has brought it back, or made something new of what was tidied away.
  bool is_open(const Change& change);
  /// The open call whose command runs `argvet` with this word. Null if a person runs it.
  const Step* running_call(std::string_view word);

 private:
  void add_tree(Id id);

  Timeline& timeline_;
  std::string top_;
  Id home_ = 0;
  std::set<Id> trees_;
  Present present_;
  std::map<Id, std::optional<Step>> steps_;
};

}  // namespace argvet::saves
