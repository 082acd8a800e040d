#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "git/repository.hpp"

namespace argvet::saves {

/// Blobs of one repository, fetched together. One is named by its id, or as in "COMMIT:path".
class GitVersions {
 public:
  /// `git` may be null.
  explicit GitVersions(const git::Repository* git = nullptr) : git_(git) {}

  void want(const std::string& name) { wanted_.push_back(name); }
  /// Fetches all that are wanted. Null if git lacks it, fails, or it is too large to compare.
  const std::string* bytes(const std::string& name);
  /// Also of one that is too large.
  std::optional<std::size_t> size(const std::string& name);

  static constexpr std::size_t kMostBytes = 4 << 20;

 private:
  void fetch(const std::string& name);

  const git::Repository* git_;
  git::Names wanted_;
  std::map<std::string, std::optional<std::string>> blobs_;
  std::size_t bytes_left_ = 128 << 20;
};

}  // namespace argvet::saves
