#pragma once

#include <sys/types.h>

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

#include "base/request.hpp"

// argvet's folder under $XDG_STATE_HOME, which only its owner can read.
namespace argvet {

inline constexpr mode_t kPrivateFolder = 0700;
inline constexpr mode_t kPrivateFile = 0600;

std::string state_folder(const Environment& environment);

/// The configuration file for one conversation, which `argvet allow --conversation` writes. There is seldom one.
std::string conversation_file(const Environment& environment, std::string_view conversation);

/// Notes the time for `argvet doctor`. It takes one system call but for the first time, and never fails.
void note_answer(const Environment& environment, std::string_view host);
std::optional<std::time_t> last_answer(const Environment& environment, std::string_view host);

/// Takes the lock on an open file or folder. A holder that has been stopped must not hold up the agent, so the wait is
/// short.
bool lock_briefly(int descriptor);

/// As "2026-12-25T17:26:22Z".
std::string utc_text(std::time_t time);

}  // namespace argvet
