#pragma once

#include <string_view>

#include "hosts/common/payload.hpp"

// Telling the agent and the person something without stopping anything.
namespace argvet {

/// Whether the host passes a text on from the payload's event.
bool reaches_agent(const Payload& payload);
bool reaches_person(const Payload& payload);

/// Either text may be empty, and one that cannot reach its reader at this event is left out. With nothing left to say,
/// it is the host's answer for no opinion.
Reply notice(const Payload& payload, std::string_view for_agent, std::string_view for_person);

}  // namespace argvet
