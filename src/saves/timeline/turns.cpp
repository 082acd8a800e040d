#include "saves/timeline/turns.hpp"

namespace argvet::saves {
namespace {

/// Where the host tells of no prompts, a pause this long ends a turn.
constexpr Time kPauseBetweenTurns = 5 * kMinute;
/// An agent that was killed or interrupted never reports the end of its turn.
constexpr Time kLongestSilence = 30 * kMinute;
constexpr int kMostRecentTurns = 200;

}  // namespace

std::optional<Turn> latest_turn(Index& index, const std::string& conversation) {
  std::optional<Turn> latest;
  index.each_turn_of(conversation, [&](Turn& turn) {
    latest = std::move(turn);
    return false;
  });
  return latest;
}

Turn turn_for_call(Index& index, const Author& author, const std::string& agent, const std::string& host_id) {
  const Time now = time_now();
  Turn turn = latest_turn(index, author.conversation).value_or(Turn());
  const bool has_ids = !host_id.empty() && !turn.host_id.empty();
  const bool goes_on = has_ids ? host_id == turn.host_id
                       : !author.subagent.empty()
                           ? true
                           : !turn.has_ended && (turn.is_announced || now - turn.last_active < kPauseBetweenTurns);
  if (turn.id == 0 || !goes_on) turn = {.conversation = author.conversation, .agent = agent, .began = now};
  if (!host_id.empty()) turn.host_id = host_id;
  if (author.subagent.empty()) turn.has_ended = false;
  turn.last_active = now;
  index.put(turn);
  return turn;
}

bool is_under_way(const Turn& turn) {
  return turn.is_announced && !turn.has_ended && time_now() - turn.last_active < kLongestSilence;
}

std::set<std::string> others_at_work(Index& index, const Turn& own) {
  std::set<std::string> seen{own.conversation};
  std::set<std::string> at_work;
  int count = 0;
  index.each_turn([&](const Turn& turn) {
    const bool takes_turns =
        !turn.has_ended && turn.last_active > own.began && time_now() - turn.last_active < kPauseBetweenTurns;
    if (seen.insert(turn.conversation).second && (is_under_way(turn) || takes_turns)) at_work.insert(turn.conversation);
    return ++count < kMostRecentTurns;
  });
  return at_work;
}

}  // namespace argvet::saves
