#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "evidence/look.hpp"

namespace argvet::evidence {

struct RemovalAssessment : Assessment {
  /// It reaches past the project, to files that are no cache and were not made in this conversation.
  bool leaves_project = false;
};

/// What each of the look's removals would lose. They share their questions to git, and a real loss names what all of
/// them lose. `project` is empty if the command starts in none.
std::vector<RemovalAssessment> look_at_removals(const Look& look, std::span<const Effect* const> removals,
                                                std::string_view project);

}  // namespace argvet::evidence
