#pragma once

#include <string_view>

#include "flow/trace.hpp"

namespace argvet {

/// The port that a well-known server opens when it is given none. Empty for any other invocation.
std::string_view default_port_of(const Invocation& invocation);

}  // namespace argvet
