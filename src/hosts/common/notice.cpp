#include "hosts/common/notice.hpp"

#include "base/text.hpp"

namespace argvet {
namespace {

/// A payload that names no event comes before a tool.
bool is_at(const Payload& payload, std::string_view events) {
  const std::string_view usual = *Split(payload.host->payload.before_events, '|');
  return events == Notices::kEveryEvent || is_one_of(payload.event_name.empty() ? usual : payload.event_name, events);
}

}  // namespace

bool reaches_agent(const Payload& payload) { return is_at(payload, payload.sender->notices.agent_events); }

bool reaches_person(const Payload& payload) { return is_at(payload, payload.sender->notices.person_events); }

Reply notice(const Payload& payload, std::string_view for_agent, std::string_view for_person) {
  const Host& host = *payload.host;
  const Notice told{payload.event_name.empty() ? *Split(host.payload.before_events, '|') : payload.event_name,
                    reaches_agent(payload) ? for_agent : "", reaches_person(payload) ? for_person : ""};
  return told.for_agent.empty() && told.for_person.empty() ? host.replies.pass.with("")
                                                           : payload.sender->notices.write(told);
}

}  // namespace argvet
