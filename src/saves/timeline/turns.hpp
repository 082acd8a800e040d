#pragma once

#include <optional>
#include <set>
#include <string>

#include "saves/store/index.hpp"

namespace argvet::saves {

std::optional<Turn> latest_turn(Index& index, const std::string& conversation);

/// The turn that a call belongs to, which is begun if need be. `host_id` is empty for a subagent, whose calls belong to
/// its parent's turn.
Turn turn_for_call(Index& index, const Author& author, const std::string& agent, const std::string& host_id);

/// Whether more of the turn is to be expected.
bool is_under_way(const Turn& turn);

/// The conversations that are at work beside `own`.
std::set<std::string> others_at_work(Index& index, const Turn& own);

}  // namespace argvet::saves
