#pragma once

#include <string>
#include <vector>

#include "base/request.hpp"
#include "base/save_limits.hpp"
#include "saves/news.hpp"

namespace argvet {

/// What `argvet doctor` says of saving, in whole sentences.
struct SavingHealth {
  /// Empty if the store works.
  std::string fault;
  /// What has no copy in the current project.
  std::vector<std::string> gaps;
};

SavingHealth health_of_saving(const Environment& environment, const SaveLimits& limits);

/// Notes outside the store that a call in the current project got no save, for the next `undo` or `rewind` to tell.
void note_failed_save(const Environment& environment, const std::string& problem);
/// A sentence on that, once. Empty if no save has failed.
std::string take_failed_save(const Environment& environment);

/// A sentence for each reason.
std::vector<std::string> sentences_for(const std::vector<saves::News::Gap>& gaps, const std::string& cwd);

}  // namespace argvet
