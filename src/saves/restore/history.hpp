#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "saves/capture/places.hpp"
#include "saves/restore/loss.hpp"
#include "saves/restore/present.hpp"
#include "saves/store/store.hpp"

namespace argvet::saves {

/// What an undo is to bring back.
struct Selection {
  Save save;
  /// Only what the call after the save took away, and not all that differs.
  bool of_call = true;
  /// If there are any, only what lies within one of them.
  std::vector<std::string> paths;
};

/// The saves of the working tree in the current directory, and what has been lost since each.
class History {
 public:
  History(Store& store, const Environment& environment);

  const Places& places() const { return places_; }
  const std::string& top() const { return top_; }
  /// Newest first.
  const std::vector<Save>& saves() const { return saves_; }

  /// What the call after `save` took away. It leaves out overwritten committed files, which are slow to find.
  std::vector<Loss> losses_after(const Save& save) { return losses_in({save}, false); }
  /// Sorted by kind.
  std::vector<Loss> losses_in(const Selection& selection);
  /// The latest save after which something within `paths` was lost; failing that, the latest after which it changed.
  std::optional<Selection> latest_loss(const std::vector<std::string>& paths);

  Present& present(const std::string& top);
  /// Makes it look at the trees afresh.
  void forget_present() { presents_.clear(); }

 private:
  std::vector<Loss> losses_in(const Selection& selection, bool with_overwritten_commits);

  Store& store_;
  Places places_;
  std::string top_;
  std::vector<Save> saves_;
  std::map<std::string, Present> presents_;
};

}  // namespace argvet::saves
