#pragma once

#include <optional>
#include <span>

#include "rules/context.hpp"

namespace argvet {

/// A removal whose verdict depends on what the workspace holds.
struct OpenRemoval {
  const Effect* effect;
  /// What its path alone deserves. That stands if the workspace cannot tell.
  std::optional<Match> by_name;
};

/// Judges the removals of one invocation by what they would lose.
Matches judge_by_losses(const RuleContext& context, std::span<const OpenRemoval> removals);

}  // namespace argvet
