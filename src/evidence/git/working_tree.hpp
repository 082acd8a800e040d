#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/look.hpp"
#include "git/repository.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {

using git::Change;
using git::Commits;
using git::Pathspecs;
using Scope = git::Status::Scope;

/// A git working tree as a judged command finds it. A question that git does not answer throws git::GitError.
class WorkingTree {
 public:
  /// Pathspecs count from `directory`, which has its links resolved. Nothing outside a working tree.
  static std::optional<WorkingTree> around(const Look& look, std::string_view directory);
  /// Questions run without the command's `-c` options, so one that may matter leaves the repository unknown, unless the
  /// caller allows for it.
  enum class Overrides { refused, read_by_caller };
  /// The one that a git command works in, if the line fixes that.
  static std::optional<WorkingTree> of_command(const Look& look, const Invocation& git,
                                               Overrides overrides = Overrides::refused);
  /// The same for the look's own command; under `git submodule foreach`, each submodule.
  static std::optional<std::vector<WorkingTree>> all_of_command(const Look& look);

  const std::string& top() const { return git_->top(); }
  const std::string& directory() const { return directory_; }
  const git::Repository& git() const { return *git_; }
  /// `path` lies within the working tree.
  std::string_view relative(std::string_view path) const { return relative_to(top(), path); }

  /// git's status, with absolute paths.
  std::vector<Change> changes(const Pathspecs& pathspecs, Scope scope) const;
  git::Index index(const Pathspecs& pathspecs) const;
  /// Those that are checked out.
  std::vector<WorkingTree> submodules(const Pathspecs& pathspecs, bool recursive) const;
  /// Whether one of `names`, written "MERGE_HEAD|rebase-merge", is in git's folder for this working tree.
  bool has_state(std::string_view names) const;
  /// Whether `git stash` works: there is a commit, and no conflict.
  bool can_stash() const;
  /// The commits that only a detached HEAD holds.
  Assessment commits_adrift() const;
  /// "git", with `-C` if the line starts in another working tree.
  std::string command() const;
  /// A command that keeps a commit under a new tag.
  std::string tag_command(std::string_view hash) const;

 private:
  WorkingTree(const Look& look, std::shared_ptr<git::Repository> repository, std::string_view directory)
      : look_(&look), git_(std::move(repository)), directory_(directory) {}

  const Look* look_;
  std::shared_ptr<git::Repository> git_;
  std::string directory_;
};

/// The answer; or nothing if git fails, which the report will say.
template <class Question>
auto ask_git(Inspector& inspector, const Question& question) {
  auto answer = git::attempt(question);
  if (!answer) inspector.note_git_failure();
  return answer;
}

/// "1 commit", "2 commits".
std::string commits_counted(std::size_t count);

}  // namespace argvet::evidence
