#pragma once

#include <string>
#include <string_view>

#include "base/budget.hpp"

namespace argvet {

/// The text that makes any login shell change to `directory` and leave `command` to a bash that reads no start-up file.
std::string hand_back(std::string_view directory, std::string_view command);

/// Whether argvet's parser reads `text` as that `cd`, `&&`, that bash call with `command` as its last word, and no
/// more.
bool has_hand_back_shape(std::string_view text, std::string_view directory, std::string_view command,
                         Limits limits = {});

}  // namespace argvet
