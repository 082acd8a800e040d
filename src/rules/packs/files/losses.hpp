#pragma once

#include <optional>
#include <span>

#include "rules/context.hpp"

namespace argvet {

/// A removal or a write whose verdict depends on what the workspace holds.
struct OpenEffect {
  const Effect* effect;
  /// What its path alone deserves. That stands if the workspace cannot tell.
  std::optional<Match> by_name;
};

/// Judges removals, or writes, by what they would lose. They are in the order of the trace.
Matches judge_by_losses(const RuleContext& context, std::span<const OpenEffect> effects);

}  // namespace argvet
