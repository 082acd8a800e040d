#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evidence/git/working_tree.hpp"
#include "evidence/line/conditions.hpp"
#include "evidence/look.hpp"

namespace argvet::evidence {

/// What the line is sure to have staged, committed, stashed, copied or moved away before the look's invocation.
class Backups {
 public:
  explicit Backups(const Look& look);

  /// A file's state by then, with a blank for each version that is safe. Only invocations past `after` count.
  Change left_of(Change change, int after = -1) const;
  /// Whether the line stages files; and whether it stages some that cannot be told.
  bool stages() const { return stages_; }
  bool stages_unknown_files() const { return stages_unknown_files_; }

 private:
  struct Step {
    enum class Kind : std::uint8_t { stage, commit_index, keep_all, keep_staged, keep_unstaged, copy };

    Kind kind = Kind::copy;
    int invocation = -1;
    /// For git's steps, the working tree.
    std::string top;
    /// The paths that it is limited to, each with all below it. Empty for the whole working tree.
    std::vector<Path> scope;
    bool takes_untracked = false;
    bool takes_ignored = false;
    bool takes_binary = true;
    bool takes_folders = true;
  };

  void add_git(int index, Certainty certainty);
  std::optional<Step> git_step(int index, Step::Kind kind, std::span<const Word> pathspecs) const;
  void add_stage(int index, Certainty certainty);
  void add_stash(int index, Certainty certainty);
  void add_patch(int index, Certainty certainty);
  void add_copy(const Effect& source);
  bool has_lasting_output(int index, Certainty certainty, bool moves = false) const;
  bool is_replaced_now(const std::string& place) const;
  bool is_destroyed(const std::string& place, int after) const;
  Path real(const Path& path) const;
  bool applies(const Step& step, const Change& change) const;

  const Look& look_;
  const Trace& trace_;
  std::vector<const Effect*> own_writes_;
  std::vector<Step> steps_;
  bool stages_ = false;
  bool stages_unknown_files_ = false;
};

}  // namespace argvet::evidence
