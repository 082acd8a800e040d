#pragma once

#include <string_view>
#include <vector>

#include "flow/trace.hpp"
#include "rules/pack_names.hpp"

// Databases that take something else than SQL.
namespace argvet {

struct ScriptedLoss {
  RuleId rule;
  /// The call or command that does it.
  std::string_view what;
};

/// What the scripts or commands of a MongoDB, Redis or Neo4j client, or of a framework's console, destroy.
std::vector<ScriptedLoss> scripted_losses(const Trace& trace, const Invocation& client, Budget& budget);

}  // namespace argvet
