#pragma once

#include "hosts/common/payload.hpp"

namespace argvet {

/// The payload on standard input, completed with what earlier ones told. `named` is as for `read_payload`. An event
/// that another of argvet's entries answers comes as `Event::other`.
Payload receive_payload(const Host* named);

}  // namespace argvet
