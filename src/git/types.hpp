#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// What git is asked and answers. A path is relative to the top of its working tree, and an id is an object's full hash.
namespace argvet::git {

using Names = std::vector<std::string>;
/// They count from the repository's directory. None stands for the whole tree.
using Pathspecs = std::vector<std::string>;

/// The pathspec for just this path and what lies below it.
inline std::string literal(std::string_view path) { return path.empty() ? ":/" : ":(top,literal)" + std::string(path); }

inline constexpr std::uint32_t kSubmoduleMode = 0160000;

/// A file as a commit or the index holds it. The mode is 0 and the id empty if it holds none.
struct Version {
  std::uint32_t mode = 0;
  std::string id;

  bool is_submodule() const { return mode == kSubmoduleMode; }
  bool operator==(const Version&) const = default;
};

struct File {
  std::string path;
  Version version;
};

/// One line of `git status`.
struct Change {
  std::string path;
  /// The two letters of `git status --short`.
  char staged = ' ';
  char unstaged = ' ';
  /// An unmerged file has no version in the index, and "ours" stands for that of HEAD.
  Version head;
  Version index;

  bool untracked() const { return staged == '?'; }
  bool ignored() const { return staged == '!'; }
  bool tracked() const { return !untracked() && !ignored(); }
  bool unmerged() const {
    return staged == 'U' || unstaged == 'U' || (staged == unstaged && (staged == 'A' || staged == 'D'));
  }
  /// The index holds one uncommitted version, and the file another.
  bool has_two_versions() const { return tracked() && !unmerged() && staged != ' ' && unstaged != ' '; }
  bool is_safe() const { return staged == ' ' && unstaged == ' '; }
};

struct Head {
  /// Without "refs/heads/". Empty if it is detached.
  std::string branch;
  /// Empty before the first commit.
  std::string commit;
};

struct Status {
  /// With `everything`, a folder that is untracked or ignored as a whole is one change.
  enum class Scope { tracked, each_untracked_file, everything };

  Head head;
  std::vector<Change> changes;
};

struct Index {
  struct Entry {
    std::string_view path;
    std::uint32_t mode = 0;
    std::string_view id;
    bool assume_unchanged = false;
    bool skip_worktree = false;

    bool is_submodule() const { return mode == kSubmoduleMode; }
    /// git was told not to report its changes.
    bool is_unwatched() const { return assume_unchanged || skip_worktree; }
  };

  /// Null if there is none.
  const Entry* find(std::string_view path) const;
  /// Whether a file is at or below `path`.
  bool holds(std::string_view path) const;

  /// Sorted by path. An unmerged file has several.
  std::vector<Entry> entries;
  /// What the entries point into.
  std::shared_ptr<const std::string> text;
};

struct Ref {
  /// In full: "refs/heads/main".
  std::string name;
  std::string id;
};

struct Stash {
  std::string commit;
  std::string message;
};

struct Difference {
  std::string path;
  Version before;
  Version after;
};

/// The commits that some name of `from` leads to, and none of `except`.
struct Commits {
  /// These stand for whole kinds of refs.
  static constexpr const char* kBranches = "--branches";
  static constexpr const char* kTags = "--tags";
  static constexpr const char* kRemotes = "--remotes";
  static constexpr const char* kLatestStash = "--glob=refs/stas[h]";
  static constexpr const char* kAllRefs = "--all";
  static constexpr const char* kReflogs = "--reflog";
  static std::string of_remote(const std::string& name) { return "--remotes=" + name; }

  Names from;
  Names except;
  /// What `kBranches` and `kRemotes` in `except` do not stand for: "topic", "origin/topic".
  Names disregarded_branches;
};

struct Setting {
  /// Its first and last parts are in lower case.
  std::string key;
  std::string value;
};

/// What `git diff`, `git show` or `git log -p` is asked for.
struct Patch {
  /// `everything` is any version that the repository has, and the index.
  enum class Kind { diff, commits, history, everything };

  Kind kind = Kind::diff;
  bool is_staged = false;
  /// Without `--`, the operands may end in pathspecs.
  bool has_dashes = false;
  /// Digits, or empty for no limit.
  std::string most_commits;
  Names operands;
  Pathspecs pathspecs;
};

/// What some commits changed, oldest first. A merge counts for what it has that none of its parents has.
struct History {
  /// What one change did to a file's lines.
  struct Hunks {
    /// Of the blob that it led to.
    std::string_view id;
    /// With three lines of context. Empty if git takes the file for binary.
    std::string_view text;
  };

  std::vector<Difference> changes;
  std::vector<Hunks> hunks;
  std::vector<std::string_view> messages;
  /// What the hunks and messages point into.
  std::unique_ptr<const std::string> text;
  /// If not, the oldest commits are left out.
  bool is_complete = true;
};

/// Who wrote a commit, and when. A rebase keeps both.
struct Authorship {
  std::string name;
  std::string email;
  std::string time;

  bool operator==(const Authorship&) const = default;
};

struct MatchedLine {
  std::string path;
  std::size_t number = 0;
  std::string text;
};

}  // namespace argvet::git
