#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/request.hpp"
#include "policy/loosening.hpp"
#include "rules/registry.hpp"

namespace argvet {

struct Configuration {
  Registry registry;
  /// The files that were applied, in order and as they are written.
  Layers layers;
  /// One message for each file, or part of one, that did not load and was left out.
  std::vector<std::string> errors;
  /// The nearest `.argvet.json`; empty if there is none.
  std::string project_file;
  /// The parts of it that need the user's trust, and whether they have it.
  std::vector<Loosening> loosenings;
  bool trusted = true;
  /// The user's or the machine's file turns `skip_prompts` on, and no later file turns it off.
  bool skips_prompts = false;
};

/// The built-in packs, then the machine's file, the user's, the nearest `.argvet.json` at or above `cwd`, and
/// `rule_files`.
Configuration load_configuration(const Environment& environment, std::span<const std::string> rule_files = {});

/// The same for a command that should not go on with a broken configuration. Throws ConfigError.
Configuration require_configuration(const Environment& environment, std::span<const std::string> rule_files = {});
Registry require_registry(const Environment& environment, std::span<const std::string> rule_files = {});

}  // namespace argvet
