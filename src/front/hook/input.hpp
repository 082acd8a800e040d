#pragma once

#include <string>

namespace argvet {

/// The payload on standard input, of which at most one byte more than kMostPayloadBytes is kept. A host may leave the
/// pipe open, so reading also ends once a JSON object is whole, or when nothing has come for some seconds.
std::string read_hook_input();

}  // namespace argvet
