#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/save_limits.hpp"
#include "saves/store/store.hpp"

namespace argvet::saves {

/// Why something has no copy.
namespace reason {
inline constexpr std::string_view kLargeFile = "it is larger than the limit `file_bytes`";
inline constexpr std::string_view kLargeFolder = "it holds too many files";
inline constexpr std::string_view kLargeSave = "the project has more uncommitted data than the limit `save_bytes`";
inline constexpr std::string_view kFullStore = "lost work fills the store up to the limit `total_bytes`";
inline constexpr std::string_view kLate = "saving ran out of time";
inline constexpr std::string_view kUnreadable = "it cannot be read";
inline constexpr std::string_view kBusy = "it was being written to";
inline constexpr std::string_view kGenerated = "it looks like build output";
inline constexpr std::string_view kOtherTools = "it belongs to another tool";
inline constexpr std::string_view kNoGit = "git did not answer";
inline constexpr std::string_view kLargeRepository = "git's objects could not all be kept";
}  // namespace reason

/// A file, link or folder as it is now, so far without a copy.
State state_from(const std::string& path, const FileStatus& status, Time moment);

/// All below `folder`, sorted, without what it `passes_over`. Nothing if it holds too much, or cannot be read.
std::optional<std::vector<Member>> members_of(const std::string& folder,
                                              const std::function<bool(std::string_view)>& passes_over = {});
std::uint64_t stamp_of(const std::vector<Member>& members);

/// Makes the copies for one look, within the limits. A state that gets none says why.
class Copier {
 public:
  Copier(Store& store, const SaveLimits& limits, Deadline deadline);

  /// Copies that earlier looks made count too, or a large folder would fill the store a piece at a time.
  void count(const State& held) { held_bytes_ += held.size; }
  /// Brings `state` up to date with what was read. What a call names comes before all that is held already.
  void copy_file(const std::string& path, State& state, bool is_named);
  /// The same for a folder as a whole. Its members that `former` has already are not read again.
  void copy_folder(const std::string& path, std::vector<Member> members, State& state, const State& former,
                   bool is_named);

  std::int64_t bytes_left() const { return std::min(save_bytes_, room_) - added_bytes_; }
  /// What was wrong with the store, if anything.
  const std::string& problem() const { return problem_; }

 private:
  std::string_view obstacle_to(std::int64_t size, bool is_named) const;
  std::optional<std::string> read_steadily(const std::string& path, State& state);
  std::optional<std::string> recovered_image(const std::string& path);
  void keep(std::string_view bytes, State& state);

  Store& store_;
  std::int64_t file_bytes_;
  std::int64_t save_bytes_;
  std::int64_t room_;
  Deadline deadline_;
  std::int64_t held_bytes_ = 0;
  std::int64_t added_bytes_ = 0;
  std::string problem_;
};

}  // namespace argvet::saves
