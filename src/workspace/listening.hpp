#pragma once

#include <cstdint>

namespace argvet {

/// Whether a socket on this machine waits on `port`. It makes no connection.
bool has_listener(std::uint16_t port);

}  // namespace argvet
