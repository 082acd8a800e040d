#pragma once

#include <string>

#include "hosts/common/payload.hpp"
#include "saves/news.hpp"

namespace argvet {

/// What the hook has to say of saving at one event.
struct Tidings {
  std::string for_agent;
  std::string for_person;

  bool empty() const { return for_agent.empty() && for_person.empty(); }
};

/// Each thing is told once. What cannot reach its reader at this event, or while the hook `is_busy` with another
/// answer, waits for a later one.
Tidings tidings_of(const saves::News& news, const Payload& payload, const Environment& environment,
                   bool is_busy = false);

}  // namespace argvet
