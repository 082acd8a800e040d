#pragma once

#include <optional>
#include <string>
#include <vector>

#include "front/install/registration.hpp"

// Why a registered hook might not stop a command.
namespace argvet {

struct Problem {
  /// One of the words that docs/hosts.md lists.
  std::string kind;
  /// Whole sentences, with what to do.
  std::string detail;

  bool operator==(const Problem&) const = default;
};

/// Runs the entry's command as its host would, on one sample that must be denied and one that must pass in silence.
std::optional<Problem> probe(const Place& place, const HookEntry& entry, const Environment& environment);

/// What in the host's own settings keeps it from running the entry here.
std::vector<Problem> obstacles_to(const Place& place, const HookEntry& entry, const Environment& environment);

}  // namespace argvet
