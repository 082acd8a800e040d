#pragma once

#include <cstddef>
#include <string_view>

namespace argvet::saves {

/// How much of one version of a file is missing from another. Text counts by its lines, whatever their spacing,
/// punctuation and wrapping, and anything else by small blocks.
struct Shortfall {
  /// What the file had, and what is missing of that.
  std::size_t all = 0;
  std::size_t all_lost = 0;
  /// The same for the part that git had no copy of.
  std::size_t work = 0;
  std::size_t work_lost = 0;
  /// Most words of the missing lines are in new ones.
  bool is_reworded = false;
  /// The new lines are less than half as long as the missing ones.
  bool has_shrunk = false;

  bool has_lost_half() const { return all_lost > 0 && 2 * all_lost >= all; }
  bool has_lost_half_the_work() const { return work_lost > 0 && 2 * work_lost >= work; }
};

Shortfall shortfall(std::string_view before, std::string_view after, std::string_view committed = {});

}  // namespace argvet::saves
