#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "rules/registry.hpp"

namespace argvet {

/// This process's directories. `cwd` may be relative; empty means the current directory.
Environment process_environment(std::string_view cwd = {});

struct Configuration {
  Registry registry;
  /// The files that were applied, in order.
  std::vector<std::string> files;
  /// One message for each file that did not load, and was left out.
  std::vector<std::string> errors;
};

/// The built-in packs, then the user's file, the nearest `.argvet.json` at or above `cwd`, and `rule_files`.
Configuration load_configuration(const Environment& environment, std::span<const std::string> rule_files = {});

/// The same for a command that should not go on with a broken configuration. Throws UsageError.
Registry require_registry(const Environment& environment, std::span<const std::string> rule_files = {});

}  // namespace argvet
