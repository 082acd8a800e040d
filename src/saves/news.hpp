#pragma once

#include <string>
#include <vector>

#include "saves/timeline/timeline.hpp"

namespace argvet::saves {

/// What the agent and the person should hear of after an event.
struct News {
  /// Work that a call destroyed, and that neither it nor its verdict named.
  struct Loss {
    Change change;
    /// See `Trees::path_of`.
    std::string path;
  };
  /// Work of which there is no copy.
  struct Gap {
    std::string path;
    std::string reason;
  };

  std::vector<Loss> losses;
  std::vector<Gap> gaps;
  /// What was wrong with the store, if anything.
  std::string problem;
  bool has_evicted_losses = false;
};

/// For a call that has just been closed.
void add_losses(News& news, Timeline& timeline, const Step& step);
void add_gaps(News& news, const Present& present);

}  // namespace argvet::saves
