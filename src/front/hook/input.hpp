#pragma once

#include "hosts/common/payload.hpp"

namespace argvet {

/// The payload on standard input, completed with what earlier ones told. `named` is as for `read_payload`.
Payload receive_payload(const Host* named);

}  // namespace argvet
