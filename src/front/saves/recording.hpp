#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "rules/registry.hpp"
#include "saves/recorder.hpp"

namespace argvet {

/// Null if saving is turned off. What `caller.command` gives is redacted and shortened before it is kept.
std::unique_ptr<saves::Recorder> recorder_for(const Environment& environment, const Registry& registry,
                                              saves::Caller caller);

/// What is kept of a prompt: its first line, redacted and shortened.
std::string headline_of_prompt(std::string_view prompt);

}  // namespace argvet
