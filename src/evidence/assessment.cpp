#include "evidence/assessment.hpp"

#include <utility>

namespace argvet::evidence {

void Assessment::add(Assessment other) {
  if (!other.losses.empty() && rescue != other.rescue) {
    const bool has_both = !rescue.empty() && !other.rescue.empty();
    rescue = losses.empty() ? other.rescue : has_both ? rescue + " && " + other.rescue : "";
  }
  for (Loss& loss : other.losses) losses.push_back(std::move(loss));
  if (held_by_git.empty()) held_by_git = std::move(other.held_by_git);
  raise(other.doubt);
  overstated = overstated || other.overstated;
}

}  // namespace argvet::evidence
