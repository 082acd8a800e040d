#pragma once

#include <optional>

#include "rules/context.hpp"

// Secrets that a command does not name, and that only a look at the machine finds.
namespace argvet {

/// Whether the invocation at `index` prints a secret of the environment that the agent inherited.
std::optional<Match> check_inherited_secrets(const RuleContext& context, int index);
/// The same for an effect that reads `/proc/self/environ`.
std::optional<Match> check_process_environment(const RuleContext& context, const Effect& effect);

/// Whether the invocation at `index` is a search through folders that would print a line with a secret.
std::optional<Match> check_searched_secrets(const RuleContext& context, int index);

}  // namespace argvet
