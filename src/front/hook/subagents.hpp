#pragma once

#include <string_view>

#include "base/request.hpp"
#include "hosts/common/payload.hpp"

// What a host's payloads leave out about subagents, and earlier payloads have told. A state folder that cannot be
// written leaves the payload as it is.
namespace argvet {

/// For `PayloadFormat::names_only_parent`.
void find_top_conversation(Payload& payload, const Environment& environment);

/// For `PayloadFormat::subagent_stops_as_main`: a stop while a subagent is at work counts as that subagent's.
void tell_stops_apart(Payload& payload, const Environment& environment);

/// For `Payload::cwd_is_wrong`.
inline constexpr std::string_view kUnknownWorktree =
    "argvet cannot tell which worktree this subagent works in, so it neither looked at its files nor saved them.";
/// Whether that has yet to be said of this subagent. From now on it counts as said.
bool is_news_of_worktree(const Payload& payload, const Environment& environment);

}  // namespace argvet
