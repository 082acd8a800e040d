#pragma once

#include <string_view>
#include <vector>

#include "flow/trace.hpp"

// Databases that take something else than SQL.
namespace argvet {

struct ScriptedLoss {
  std::string_view rule;
  /// The call or command that does it.
  std::string_view what;
};

/// What the scripts or commands of a MongoDB, Redis or Neo4j client, or of a framework's console, destroy.
std::vector<ScriptedLoss> scripted_losses(const Trace& trace, const Invocation& client, Budget& budget);

}  // namespace argvet
