#pragma once

#include <span>
#include <string>
#include <string_view>

#include "programs/format/spec.hpp"

namespace argvet {

/// What the specs make of one simple command, which is split at blanks and quotes and not expanded: its file effects,
/// launches and code, or else its operands, and then its side effects. `A | B` gives B the text A as its input.
std::string summarize(std::string_view command, std::span<const NamedProgram> configured = {});

}  // namespace argvet
