#pragma once

#include <string>

#include "front/saves/opened_history.hpp"

namespace argvet {

/// A printable unified diff from the saved file to the one at present, or one line for a loss that is no file.
std::string diff_of(const saves::Loss& loss, OpenedHistory& opened, const Environment& environment);

}  // namespace argvet
