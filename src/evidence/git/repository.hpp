#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/look.hpp"

namespace argvet::evidence {

/// One line of `git status`.
struct Change {
  /// Absolute.
  std::string path;
  /// The two letters of `git status --short`.
  char staged = ' ';
  char unstaged = ' ';

  bool untracked() const { return staged == '?'; }
  bool ignored() const { return staged == '!'; }
  bool tracked() const { return !untracked() && !ignored(); }
  bool unmerged() const { return staged == 'U' || unstaged == 'U' || (staged == unstaged && contains("AD", staged)); }
  /// The index holds one uncommitted version, and the file another.
  bool has_two_versions() const { return tracked() && !unmerged() && staged != ' ' && unstaged != ' '; }
  bool is_safe() const { return staged == ' ' && unstaged == ' '; }
};

/// The files in the index. Paths are relative to the top, sorted, and point into `text`.
struct Index {
  /// Whether a file is at or below `path`.
  bool holds(std::string_view path) const;

  std::unique_ptr<const std::string> text;
  std::vector<std::string_view> files;
  std::vector<std::string_view> submodules;
  /// Those of which git was told not to report changes.
  std::vector<std::string_view> unwatched;
};

using Pathspecs = std::vector<std::string>;

/// Questions to one git working tree. Each gives nothing if git does not answer, and the report then says so.
class Repository {
 public:
  /// Pathspecs count from `directory`, which has its links resolved. Nothing outside a working tree.
  static std::optional<Repository> around(const Look& look, std::string_view directory);
  /// Questions run without the command's `-c` options, so one that may matter leaves the repository unknown, unless the
  /// caller allows for it.
  enum class Overrides { refused, read_by_caller };
  /// The one that a git command works in, if the line fixes that.
  static std::optional<Repository> of_command(const Look& look, const Invocation& git,
                                              Overrides overrides = Overrides::refused);
  /// The same for the look's own command; under `git submodule foreach`, each submodule.
  static std::optional<std::vector<Repository>> all_of_command(const Look& look);

  const std::string& top() const { return top_; }
  const std::string& directory() const { return directory_; }
  /// `path` lies within the working tree.
  std::string_view relative(std::string_view path) const;

  enum class Listing { tracked, each_untracked_file, everything };
  /// With `everything`, a folder that is untracked or ignored as a whole is one change.
  std::optional<std::vector<Change>> changes(const Pathspecs& pathspecs, Listing listing) const;
  std::optional<Index> index(const Pathspecs& pathspecs) const;
  /// The files that differ between two commits, relative to the top. `option` is one for `git diff-tree`.
  std::optional<std::vector<std::string>> differences(std::string_view from, std::string_view to,
                                                      std::string_view option = "-r",
                                                      const Pathspecs& pathspecs = {}) const;
  /// The hash that a revision stands for, or an empty text if it stands for none.
  std::optional<std::string> hash_of(std::string_view revision) const;
  /// The ref that a name leads to, such as "refs/heads/main" for "HEAD". Empty if there is none.
  std::string full_name_of(std::string_view name) const;
  /// Each value that git's configuration has for `key`, in order. A key without a value is "true".
  std::optional<std::vector<std::string>> settings(std::string_view key) const;
  /// How many commits these arguments of `git rev-list` select.
  std::optional<std::size_t> count_commits(const std::vector<std::string>& selection) const;
  /// Those that are checked out.
  std::optional<std::vector<Repository>> submodules(const Pathspecs& pathspecs, bool recursive) const;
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
  std::optional<std::string> ask(const std::vector<std::string>& arguments) const;

 private:
  Repository(const Look& look, std::string top, std::string_view directory)
      : look_(&look), top_(std::move(top)), directory_(directory) {}

  const Look* look_;
  std::string top_;
  std::string directory_;
};

/// "1 commit", "2 commits".
std::string commits_counted(std::size_t count);

}  // namespace argvet::evidence
