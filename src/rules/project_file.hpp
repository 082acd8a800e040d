#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "rules/registry.hpp"

namespace argvet {

/// A project's configuration file, which an agent can write: what it loosens counts only if git holds that too.
class ProjectFile {
 public:
  /// Gives the registry with the file as HEAD has it, or nothing if that is the file as it stands.
  using Loader = std::function<std::optional<Registry>()>;

  ProjectFile(std::string path, Registry tripwire, Loader load)
      : path_(std::move(path)), tripwire_(std::move(tripwire)), load_(std::move(load)) {}

  const std::string& path() const { return path_; }

  /// Reports more than the file does only where the file may have loosened something. See Registry::tripwire.
  const Registry& tripwire() const { return tripwire_; }

  /// Asks git, once for all threads.
  const std::optional<Registry>& committed() const {
    const std::lock_guard lock(mutex_);
    if (load_) committed_ = std::exchange(load_, nullptr)();
    return committed_;
  }

 private:
  std::string path_;
  Registry tripwire_;
  mutable std::mutex mutex_;
  mutable Loader load_;
  mutable std::optional<Registry> committed_;
};

}  // namespace argvet
