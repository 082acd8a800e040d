#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "evidence/git/branches.hpp"
#include "evidence/git/working_tree.hpp"

namespace argvet::evidence {

/// A file that the line commits before it pushes.
struct PendingFile {
  /// As HEAD has it.
  git::Version before;
  /// What it becomes: a blob, or else the file at `source` followed by `text`. With none of them it is deleted.
  git::Version after;
  std::string source;
  std::string text;

  bool is_deleted() const { return after.mode == 0 && source.empty() && text.empty(); }
};

/// What the line's git commands make of the current branch before the look's invocation.
struct LineCommits {
  /// The commit that the branch will build on, and others that it takes in. `base` is empty in a new repository.
  std::string base = "HEAD";
  git::Names merged;
  /// The commit that it replaces by `--amend`, if any.
  std::string amended;
  /// By path from the top.
  std::map<std::string, PendingFile> files;
  /// It pulls, so the branch will hold what its upstream has.
  bool pulls = false;
  /// It tags the branch's tip.
  bool tags = false;
  /// What it has committed on the branches that it has left, by their names.
  std::map<std::string, std::map<std::string, PendingFile>> elsewhere;
};

/// `tree` is null if the line first makes the repository, at `top`. Throws git::GitError.
LineCommits commits_of_line(const Look& look, const WorkingTree* tree, const std::string& top);

/// What a push would send. Its questions throw git::GitError.
class Outgoing {
 public:
  /// Nothing if the line does not fix the repository. The look's invocation is a `git push`, or pushes HEAD.
  static std::optional<Outgoing> of(const Look& look);

  /// The changes of the commits that the remote lacks, or with `to_any_remote` that all remotes lack; oldest first.
  std::shared_ptr<const git::History> history(bool to_any_remote) const;
  /// The commits that one of its updates leaves on the remote's branch.
  git::Names tips_of(const PushTarget::Update& update) const;
  bool is_of_current_branch(const PushTarget::Update& update) const;

  std::string top;
  /// Nothing if the line first makes the repository.
  std::optional<WorkingTree> tree;
  /// The tree's repository, with more time. Null if `tree` is nothing.
  std::shared_ptr<git::Repository> objects;
  PushTarget target;
  /// Its files are those of the branches that the push takes.
  LineCommits line;

 private:
  /// Set if the line runs git before the push.
  std::optional<std::string> current_branch_;
};

}  // namespace argvet::evidence
