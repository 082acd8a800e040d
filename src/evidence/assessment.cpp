#include "evidence/assessment.hpp"

#include <utility>

namespace argvet::evidence {

void Assessment::add(Assessment other) {
  if (!other.stakes.empty() && rescue != other.rescue) {
    const bool has_both = !rescue.empty() && !other.rescue.empty();
    rescue = stakes.empty() ? other.rescue : has_both ? rescue + " && " + other.rescue : "";
  }
  for (Stake& stake : other.stakes) stakes.push_back(std::move(stake));
  if (held_by_git.empty()) held_by_git = std::move(other.held_by_git);
  raise(other.doubt);
  overstated = overstated || other.overstated;
}

}  // namespace argvet::evidence
