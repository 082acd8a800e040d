#pragma once

#include <string>
#include <vector>

#include "policy/layers.hpp"
#include "rules/registry.hpp"

namespace argvet {

/// A part of a project's file that counts only once the user trusts it.
struct Loosening {
  /// As `entries.run-download: {"tier":"off"}`.
  std::string setting;
  /// Why it is not the project's own affair.
  std::string reason;
};

struct ProjectParts {
  std::vector<Loosening> loosenings;
  /// The project's layers without them.
  Layers rest;
  /// With them, but without new words for a rule that is not the project's own.
  Layers without_wording;
};

/// `outer` are the machine's and the user's layers, and `before` is the registry that they make.
ProjectParts split_project(const Layers& project, const Layers& outer, const Registry& before);

}  // namespace argvet
