#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "git/runner.hpp"
#include "git/types.hpp"

namespace argvet::git {

/// Typed questions to one working tree's repository. Each throws GitError unless git gives the whole answer. Answers
/// are remembered until something is written through the same runner.
class Repository {
 public:
  Repository(const std::string& top, Deadline deadline) : Repository(top, top, std::make_shared<Runner>(), deadline) {}
  /// Pathspecs count from `directory`. Without a deadline, the runner's patience is the limit.
  Repository(std::string top, std::string directory, std::shared_ptr<Runner> runner, std::optional<Deadline> deadline)
      : top_(std::move(top)), directory_(std::move(directory)), runner_(std::move(runner)), deadline_(deadline) {}
  virtual ~Repository() = default;

  const std::string& top() const { return top_; }

  // The working tree and the index: files.cpp.
  virtual Status status(const Pathspecs& pathspecs, Status::Scope scope) const;
  virtual Index index(const Pathspecs& pathspecs = {}) const;
  /// Those of `paths` that git ignores. They need not exist, and a tracked file is not ignored.
  virtual Names ignored(const Names& paths) const;
  /// Those of `paths` that have a `filter` attribute, so that their blobs are not their contents.
  virtual Names filtered(const Names& paths) const;
  /// The file's time of modification when git last wrote or staged it, in nanoseconds. 0 if it is not in the index.
  std::int64_t time_in_index(const std::string& path) const;
  /// The tracked files whose lines differ from those in `revision`.
  Names files_unlike(const std::string& revision) const;
  /// Whether these tracked files are just as `revision` has them.
  bool has_files_of(const std::string& revision, const Pathspecs& pathspecs) const;
  /// The files whose text the patch may show. A file may be named more than once.
  Names files_in(const Patch& patch) const;
  /// The lines that hold one of `words`, in the text files below the directory that git does not ignore. Their paths
  /// count from there.
  std::vector<MatchedLine> lines_with(const Names& words) const;

  // Refs, commits and settings: refs.cpp.
  Head head() const;
  /// Branches, remote-tracking branches and tags, sorted by name.
  virtual std::vector<Ref> refs() const;
  /// The latest first.
  virtual std::vector<Stash> stashes() const;
  /// The id that a revision stands for, or an empty text if it stands for none.
  virtual std::string resolve(std::string_view revision) const;
  /// The ref that a name leads to, such as "refs/heads/main" for "HEAD". Empty if there is none.
  virtual std::string full_name_of(std::string_view name) const;
  virtual std::size_t count(const Commits& selection) const;
  /// The latest first.
  Names commits(const Commits& selection) const;
  /// Those of the branches, HEAD and the latest stash that no remote-tracking branch holds.
  Names unpushed_commits() const;
  /// The latest first, and without merges. Here and in `history`, a name that stands for no commit is passed over.
  std::vector<Authorship> authorships(const Commits& selection) const;
  std::shared_ptr<const History> history(const Commits& selection, std::size_t most_commits) const;
  bool is_ancestor(const std::string& commit, const std::string& descendant) const;
  /// Empty if the two have no common history.
  std::string merge_base(const std::string& one, const std::string& other) const;
  /// The folders of a sparse checkout in cone mode. Nothing if it is none.
  std::optional<Names> sparse_folders() const;
  /// The tops of all its working trees.
  Names worktrees() const;
  /// Each value that the configuration has for `key`, in order. A key without a value is "true".
  virtual Names settings(std::string_view key) const;
  std::vector<Setting> all_settings() const;

  // Objects: objects.cpp. One is named by its id, or as in "HEAD:path".
  /// Sorted by path. A rename is a removal and an addition.
  std::vector<Difference> differences(const std::string& from, const std::string& to,
                                      const Pathspecs& pathspecs = {}) const;
  std::vector<File> files_of(const std::string& commit, const Pathspecs& pathspecs = {}) const;
  /// Nothing for one that the repository lacks, as a partial clone may.
  std::vector<std::optional<std::size_t>> sizes(const Names& objects) const;
  /// Nothing for one that is missing or has more than `most_bytes`.
  std::vector<std::optional<std::string>> blobs(const Names& objects, std::size_t most_bytes) const;
  /// Nothing for one that is missing, or whose size `wants` turns down. It is asked in their order.
  std::vector<std::optional<std::string>> blobs(const Names& objects,
                                                const std::function<bool(std::size_t)>& wants) const;
  std::optional<std::string> blob(const std::string& object, std::size_t most_bytes) const;
  /// A pack of the commits that no remote holds, with the stashes and what is staged.
  std::string pack_of_unpushed(std::size_t most_bytes) const;
  bool has_object(const std::string& object) const { return sizes({object}).front().has_value(); }

  // Changes: writing.cpp.
  /// A file without a version leaves the index. `index_file` takes the place of the repository's own.
  void stage(const std::vector<File>& files, const std::string& index_file = "") const;
  /// Writes `files` below `folder`, with their line endings and modes. `scratch_index` is a free path.
  void check_out(const std::vector<File>& files, const std::string& folder, const std::string& scratch_index) const;
  /// Fails if the ref is there already.
  void create_ref(const std::string& name, const std::string& id, const std::string& message) const;
  /// Fails unless the ref leads to `id`.
  void delete_ref(const std::string& name, const std::string& id) const;
  void store_stash(const Stash& stash) const;
  void drop_stash(std::size_t position) const;
  /// Writes the index of the pack file at `path` beside it, and returns the pack's id.
  std::string index_pack(const std::string& path) const;

 protected:
  /// Text from a judged command belongs after `--` or `--end-of-options`, or in the value of an option.
  virtual ProcessResult run(const Command& command) const { return runner_->run(top_, directory_, command, deadline_); }

 private:
  /// For a command whose paths count from the top.
  ProcessResult run_at_top(const Command& command) const;

  std::string top_;
  std::string directory_;
  std::shared_ptr<Runner> runner_;
  std::optional<Deadline> deadline_;
};

/// The answer, or nothing if git fails. For a caller that has a safe way to go on without it.
template <class Question>
auto attempt(const Question& question) -> std::optional<decltype(question())> {
  try {
    return question();
  } catch (const GitError&) {
    return std::nullopt;
  }
}

/// Where git keeps the files of the working tree at `top`: its own folder, and for a linked worktree the shared one
/// too. None if there is no repository, or only the ruin of one. Starts no process.
Names folders_of(Workspace& workspace, const std::string& top);

/// The top of the first working tree of the repository that the linked worktree at `top` belongs to. Empty if `top` is
/// that tree, or the repository is bare. Starts no process.
std::string main_tree_of(Workspace& workspace, const std::string& top);

/// Whether HEAD may hold the file at `path`, as far as the index tells: it names the file, or has staged changes.
/// Starts no process.
bool may_be_committed(Workspace& workspace, const std::string& top, std::string_view path);

/// Whether the index alone shows that the file is as HEAD holds it. Starts no process.
bool is_surely_as_committed(Workspace& workspace, const std::string& top, std::string_view path);

/// The file as HEAD holds it. Nothing if it is not committed, or git cannot tell. `path` has its links resolved.
std::optional<std::string> committed_file(Workspace& workspace, const std::string& path);

/// The three files in `folder` merged, where `ours` and `theirs` both come from `base`. Nothing if they clash.
std::optional<std::string> merged_files(const std::string& folder, const std::string& ours, const std::string& base,
                                        const std::string& theirs, Deadline deadline);

/// The hunks of a unified diff between two files in `folder`, which need be no working tree.
std::string hunks_between(const std::string& folder, const std::string& before, const std::string& after,
                          Deadline deadline);

}  // namespace argvet::git
