#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "saves/store/snapshot.hpp"

namespace argvet::saves {

/// Lists files and all that is below folders, as entries named relative to `top`. It follows no link.
class Walk {
 public:
  /// What git makes of a path, which decides the names that count as build output there.
  enum class Ground { untracked, ignored, without_git, git_folder, elsewhere };

  /// Nothing within `state_folder`, which is argvet's own, is listed.
  Walk(std::string top, std::string state_folder, Deadline deadline, std::vector<Entry>& entries)
      : top_(std::move(top)), state_folder_(std::move(state_folder)), deadline_(deadline), entries_(entries) {}

  /// A folder that has too many entries, or takes more than `most_bytes` on disk, is left out whole. Returns
  /// whether it was listed.
  bool add(const std::string& name, Ground ground, std::int64_t most_bytes = INT64_MAX);

  /// These are not listed as part of a folder, since they get an `add` of their own.
  void pass_over(const std::vector<std::string>& names) { passed_over_.insert(names.begin(), names.end()); }

  static constexpr std::size_t kMostInFolder = 20'000;
  static constexpr std::size_t kMostInAll = 100'000;

 private:
  bool visit(const std::string& name, Ground ground, bool is_root);

  std::string top_;
  std::string state_folder_;
  Deadline deadline_;
  std::vector<Entry>& entries_;
  std::unordered_set<std::string> passed_over_;
  std::size_t most_entries_ = 0;
  std::int64_t bytes_left_ = 0;
};

}  // namespace argvet::saves
