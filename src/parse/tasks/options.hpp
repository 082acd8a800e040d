#pragma once

namespace argvet::tasks {

/// The options of a runner that change which commands it runs.
struct TaskOptions {
  bool skips_dependencies = false;
  /// For make: `-n`, `-B` and `-e`.
  bool dry_run = false;
  bool always_make = false;
  bool environment_overrides = false;
};

}  // namespace argvet::tasks
