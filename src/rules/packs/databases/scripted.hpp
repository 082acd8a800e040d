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
  /// The database that the script has switched to by then. Empty for the client's own.
  std::string_view database;
};

struct ScriptedWork {
  std::vector<ScriptedLoss> losses;
  /// The SQL that a one-liner hands to its database.
  std::vector<std::string_view> statements;
  /// Whether it changes any data.
  bool writes = false;
};

/// What the scripts or commands of a MongoDB, Redis or Neo4j client, or of a framework's console, do.
ScriptedWork scripted_work(const Trace& trace, const Invocation& client, Budget& budget);

}  // namespace argvet
