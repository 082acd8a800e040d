#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/inspector.hpp"
#include "evidence/side_effects.hpp"

namespace argvet::evidence {

/// What the line may have done by the time it reaches one invocation. An observation holds only as far as this allows.
/// Every path that it is asked about has its links resolved.
class Earlier {
 public:
  /// An effect on this machine, and where it lands.
  struct Touch {
    const Effect* effect;
    /// Holds all that it touches; "/" if that may be anything.
    std::string place;
    /// For a move, where it goes, likewise.
    std::string destination;
  };

  /// The inspector has a workspace.
  Earlier(Inspector& inspector, int invocation);

  const SideEffects& side_effects() const { return side_effects_; }
  const std::vector<const Invocation*>& invocations() const { return invocations_; }
  const std::vector<Touch>& touches() const { return touches_; }

  /// The places that effects may fill or edit. A folder that is merely made is none.
  std::vector<std::string_view> written_places() const;
  /// Whether one of them overlaps `path`.
  bool may_write(std::string_view path) const;
  /// Whether the line itself puts something at `path`.
  bool makes(std::string_view path) const;
  /// Whether `path` may by then lead somewhere else, through a new link.
  bool may_redirect(std::string_view path) const;
  bool may_remove(std::string_view path) const;
  /// Whether the file may by then be committed, copied or moved away.
  bool may_save(std::string_view path, bool tracked) const;

 private:
  void add(Inspector& inspector, const Effect& effect);

  const Trace& trace_;
  SideEffects side_effects_;
  std::vector<const Invocation*> invocations_;
  std::vector<Touch> touches_;
  std::vector<std::string> clones_;
};

/// Whether one of the two is within the other.
bool overlap(std::string_view left, std::string_view right);

}  // namespace argvet::evidence
