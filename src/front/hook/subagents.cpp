#include "front/hook/subagents.hpp"

#include <optional>
#include <string>
#include <system_error>

#include "base/sha256.hpp"
#include "base/text.hpp"
#include "front/state/mailbox.hpp"

namespace argvet {

void find_top_conversation(Payload& payload, const Environment& environment) {
  // A subagent's first event leaves a note for the subagents that it starts in turn.
  const Mailbox tops = Mailbox::subagents(environment);
  if (std::optional<std::string> top = tops.read(sha256(payload.conversation))) payload.conversation = *std::move(top);
  try {
    if (const std::string key = sha256(payload.subagent); !tops.read(key)) tops.leave(key, payload.conversation);
  } catch (const std::system_error&) {
    // Its own subagents then count as another conversation.
  }
}

void tell_stops_apart(Payload& payload, const Environment& environment) {
  // There is a note for each subagent at work, numbered from 0.
  const Mailbox at_work = Mailbox::subagents(environment);
  const auto key = [&](int number) { return concat({sha256(payload.conversation), "-", std::to_string(number)}); };
  int count = 0;
  while (at_work.read(key(count))) ++count;

  if (payload.event_name == "SubagentStart") {
    try {
      at_work.leave(key(count));
    } catch (const std::system_error&) {
      // Its stop then ends the turn early.
    }
  } else if (payload.event_name == "Stop") {
    if (count > 0) payload.event = Payload::Event::other;
  } else {
    // A subagent that fails reports no end, so a new prompt starts the count again.
    const int left = payload.event == Payload::Event::subagent_end ? count - 1 : 0;
    while (count > 0 && count > left) at_work.take(key(--count));
  }
}

bool is_news_of_worktree(const Payload& payload, const Environment& environment) {
  const Mailbox told = Mailbox::subagents(environment);
  const std::string key = sha256(concat({payload.conversation, " ", payload.subagent}));
  if (told.read(key)) return false;
  try {
    told.leave(key);
  } catch (const std::system_error&) {
    // It is then said again.
  }
  return true;
}

}  // namespace argvet
