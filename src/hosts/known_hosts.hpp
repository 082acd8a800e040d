#pragma once

#include "hosts/common/host.hpp"

namespace argvet {

/// Each is defined in the file of its name.
extern const Host kClaude, kCodex, kGemini, kCopilot, kQwen, kCursor, kOpenCode, kVsCode, kPi, kKimi, kDroid;

/// Hosts imitate those before them, so a payload belongs to the last one that recognizes it.
inline constexpr const Host* kKnownHosts[] = {&kClaude,   &kCodex,  &kGemini, &kCopilot, &kQwen, &kCursor,
                                              &kOpenCode, &kVsCode, &kPi,     &kKimi,    &kDroid};

}  // namespace argvet
