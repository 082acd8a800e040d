#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/assessment.hpp"
#include "evidence/inspector.hpp"
#include "evidence/line/unlisted_changes.hpp"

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

    /// The place that it may fill or edit, or an empty text. A folder that is merely made is none.
    std::string_view written_place() const;
  };

  /// The inspector has a workspace.
  Earlier(Inspector& inspector, int invocation);

  const UnlistedChanges& unlisted() const { return unlisted_; }
  const std::vector<const Invocation*>& invocations() const { return invocations_; }
  const std::vector<int>& indices() const { return indices_; }
  /// The effects that read a file or move it away.
  const std::vector<const Effect*>& sources() const { return sources_; }
  const std::vector<Touch>& touches() const { return touches_; }

  /// Whether an effect may fill or edit something that overlaps `path`.
  bool may_write(std::string_view path) const;
  /// Why there may by then be more to lose at `path` than there is now.
  Doubt doubt_about(std::string_view path) const;
  /// Whether the line itself puts something at `path`.
  bool makes(std::string_view path) const;
  /// Whether `path` may by then lead somewhere else, through a new link.
  bool may_redirect(std::string_view path) const;
  bool may_remove(std::string_view path) const;

 private:
  void add(Inspector& inspector, const Effect& effect);

  const Trace& trace_;
  UnlistedChanges unlisted_;
  std::vector<const Invocation*> invocations_;
  std::vector<int> indices_;
  std::vector<const Effect*> sources_;
  std::vector<Touch> touches_;
  std::vector<std::string> clones_;
};

/// Whether a copy or move whose target is a folder lands inside that folder.
bool may_enter_folder(const Trace& trace, const Effect& effect);

/// Whether one of the two is within the other.
bool overlap(std::string_view left, std::string_view right);

}  // namespace argvet::evidence
