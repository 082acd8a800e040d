#pragma once

#include <string>

#include "front/saves/opened_history.hpp"

namespace argvet {

/// A printable unified diff from the saved file to the one at present, or one line for a loss that is no file.
/// With `hides_keys`, a key or a store of credentials gets one line too, since no name there marks what to redact.
std::string diff_of(const saves::Loss& loss, OpenedHistory& opened, const Environment& environment, bool hides_keys);

}  // namespace argvet
