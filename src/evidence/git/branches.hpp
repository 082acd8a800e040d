#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/git/working_tree.hpp"
#include "evidence/inspector.hpp"

namespace argvet::evidence {

/// Where a `git push` goes, as far as that is known.
struct PushTarget {
  struct Update {
    /// A revision, or `git::Commits::kBranches` or `kTags`. "HEAD" also stands for one that is not known.
    std::string source;
    /// As in `branches`, or empty.
    std::string destination;
  };

  bool includes(std::string_view branch) const;

  std::string remote;
  /// Branches on the remote, without `refs/heads/`. A `*` stands for any text.
  std::vector<std::string> branches;
  /// What it sends. A deletion is none.
  std::vector<Update> updates;
};

/// Questions about the branches as one git command will find them. The line itself is asked first, so some have an
/// answer without a workspace.
class Branches {
 public:
  Branches(Inspector& inspector, int invocation) : inspector_(inspector), index_(invocation) {}
  Branches(const Branches&) = delete;
  Branches& operator=(const Branches&) = delete;

  /// The branch that is checked out by then. Nothing if HEAD is detached or that cannot be told.
  std::optional<std::string> current();
  /// The branch that the remote's HEAD named when it was cloned.
  std::optional<std::string> default_of(std::string_view remote);
  /// The command is a `git push`.
  PushTarget push_target();
  /// Whether the configuration makes that push a mirror.
  bool pushes_as_mirror();
  /// The remote's default branch, or else the usual names for it.
  std::vector<std::string> trunks_of(std::string_view remote);
  /// Whether a file or folder has this name, and no commit is known to.
  bool is_only_a_file(std::string_view name);

 private:
  /// Whether the command is a `git checkout name` that restores a file, and so stays on its branch.
  bool restores(std::string_view name);
  /// Null if there is no workspace, or the line does not fix the repository.
  const WorkingTree* repository();
  /// Empty if it is not known.
  std::string full_name_of(std::string_view name);
  /// The values of a key in git's configuration, with those of `-c` last.
  std::vector<std::string> settings(std::string_view key);
  std::string setting(std::string_view key);
  bool is_mirror(std::string_view remote);
  std::string remote_of_push();
  bool pushes_to_upstream();
  std::string upstream_of(std::string_view branch);
  std::string destination_of(std::string_view refspec);
  std::string destination_of(const Word& refspec, std::string_view remote);
  std::vector<std::string> implied_destinations(std::string_view remote);

  Inspector& inspector_;
  int index_;
  const Invocation& git_ = inspector_.trace.at(index_);
  std::optional<Look> look_;
  std::optional<WorkingTree> repository_;
};

}  // namespace argvet::evidence
