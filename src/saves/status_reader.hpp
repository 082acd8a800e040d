#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "evidence/saved_work.hpp"
#include "saves/capture/capture.hpp"

namespace argvet::saves {

/// Answers the questions of SavedWork from a finished save and the conversation's first ones.
class StatusReader {
 public:
  using Status = SavedWork::Status;

  StatusReader(Store& store, const Capture& capture, std::string_view conversation);

  Status of_path(std::string_view path);
  Status of_branch(std::string_view top, std::string_view name);
  Status of_stash(std::string_view top, std::string_view commit);

 private:
  bool is_saved(const CapturedArea& captured, std::string_view name) const;
  bool is_saved_elsewhere(std::string_view path) const;
  bool is_git_folder_saved(std::string_view path) const;
  Status within_tree(const CapturedArea& tree, std::string_view name);
  const std::unordered_set<std::string_view>& contents_that_left(const CapturedArea& tree, const Snapshot& first);
  bool was_committed(const CapturedArea& tree, const Snapshot& first, const Entry& old);
  bool is_own(const CapturedArea& tree, std::string_view name);
  /// What the tree held at the conversation's first save: nothing if the conversation made it. Null if unknown.
  const Snapshot* baseline_of(const std::string& top);

  Store& store_;
  const Capture& capture_;
  std::vector<Baseline> baselines_;
  std::map<std::string, Snapshot> first_snapshots_;
  std::map<const CapturedArea*, std::unordered_set<std::string_view>> contents_that_left_;
  /// Set by the first question to git, for all of them.
  std::optional<Deadline> git_deadline_;
};

}  // namespace argvet::saves
