#pragma once

#include "hosts/common/payload.hpp"
#include "policy/configuration.hpp"

namespace argvet {

/// For a call about which no rule has anything to say: the host's `allow`, if the user has asked for that and the call
/// is proved harmless. Else an empty reply, which leaves it to the host.
Reply approval_if_harmless(const Payload& payload, const Environment& environment, const Configuration& configuration);

}  // namespace argvet
