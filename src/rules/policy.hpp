#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/registry.hpp"

namespace argvet {

/// The other registries that have a say in a verdict. Each can only make it stricter. Threads may share one.
struct Policy {
  /// The rules as they stood when `file` locked some of them.
  struct Lock {
    std::string file;
    Registry registry;
  };

  /// A project's file, which an agent can write and a stranger can commit.
  struct Project {
    std::string file;
    /// With the loosening that the user has not trusted. Nothing if there is none.
    std::optional<Registry> as_written;
    /// With the file as HEAD has it, or null if that is the file as it stands. It asks git once.
    std::function<const Registry*()> committed;
  };

  std::vector<Lock> locks;
  std::optional<Project> project;
  /// The registry of the project that holds a directory. Null for this project, and outside any.
  std::function<const Registry*(std::string_view directory)> registry_at;
  /// Keeps alive what those functions read.
  std::shared_ptr<const void> source;
};

/// The files as they are written, for what stops no command.
inline const Registry& as_written(const Registry& registry) {
  const Policy* policy = registry.policy();
  return policy != nullptr && policy->project && policy->project->as_written ? *policy->project->as_written : registry;
}

}  // namespace argvet
