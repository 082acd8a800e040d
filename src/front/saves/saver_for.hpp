#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/request.hpp"
#include "rules/registry.hpp"
#include "saves/saver.hpp"

namespace argvet {

/// Null if saving is turned off. `command` gives the text to keep with the save, which is redacted first.
std::unique_ptr<saves::Saver> saver_for(const Environment& environment, const Registry& registry,
                                        const std::string& conversation, std::function<std::string()> command);

}  // namespace argvet
