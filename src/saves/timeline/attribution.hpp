#pragma once

#include <deque>
#include <set>
#include <vector>

#include "saves/timeline/grading.hpp"
#include "saves/timeline/receipts.hpp"
#include "saves/timeline/trees.hpp"
#include "saves/timeline/writers.hpp"

namespace argvet::saves {

/// A call that has not been heard of for this long no longer accounts for what changes.
inline constexpr Time kLongestCall = 10 * kMinute;

/// Decides whose a change is. The steps must outlive it.
class Attribution {
 public:
  /// `ending` is the call whose end the host has just reported, or null.
  Attribution(const Trees& trees, std::vector<Step>& open, const Step* ending, std::deque<Receipt>& receipts,
              Step& outside);

  void assign(Finding& finding);

 private:
  struct Candidate {
    Step* step;
    TargetMap targets;
  };

  bool names(const Candidate& candidate, const Finding& finding, Footprint::Action least) const;
  bool may_explain(const Candidate& candidate, const Finding& finding);
  Step* reversal_behind(const Key& key);

  const Trees& trees_;
  std::vector<Candidate> calls_;
  const Step* ending_;
  std::vector<std::pair<Step*, std::set<Key>>> reversals_;
  Step& outside_;
  TargetMap no_targets_;
  Writers writers_;
};

}  // namespace argvet::saves
